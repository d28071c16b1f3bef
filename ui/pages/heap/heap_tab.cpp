#include "ui/pages/heap/heap_tab.h"

#include "models/store/figures.h"

#include <QInputDialog>
#include <QMenu>

namespace loomglass {

QString bytesText(std::int64_t bytes) {
    return toQString(formatBytes(bytes));
}

QString pauseText(const HeapPause& pause) {
    return dotted(
        {clockText(pause.time), pause.length == Duration::zero()
                                    ? "no pause"
                                    : "paused the JVM for " + durationText(pause.length)});
}

QPushButton* tabButton(const QString& text, const QString& purpose, std::function<void()> onClick) {
    QPushButton* button = pushButton(text, std::move(onClick), "tab");
    button->setCheckable(true);
    button->setAutoExclusive(true);
    setPlainTip(button, purpose);
    return button;
}

QString reachCostText(std::uint32_t threads) {
    return QString(
               "Pauses the JVM for about %1, and 0.4 s for each million objects that are reached.")
        .arg(durationText(std::chrono::milliseconds(2 + threads / 40)));
}

void askForTagSet(QWidget* parent, HeapDesk& desk, const QString& wish, const QString& cost,
                  std::function<TagSet(HeapPort&, const std::string&, const Work&)> add) {
    auto* dialog = new QInputDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("New tag set");
    dialog->setLabelText(cost + "\nName of the set:");
    dialog->setTextValue(desk.freeName(wish.left(40)));
    dialog->setOkButtonText("Tag");
    QObject::connect(dialog, &QInputDialog::textValueSelected, &desk,
                     [&desk, add = std::move(add)](const QString& text) {
                         desk.addSet([add, name = text.trimmed().toStdString()](HeapPort& heap,
                                                                                const Work& work) {
                             return add(heap, name, work);
                         });
                     });
    dialog->open();
}

QPushButton* HeapTab::deskButton(const QString& name, std::function<QString()> caption,
                                 std::function<void()> onClick, const char* look) {
    QPushButton* button = pushButton(name, std::move(onClick), look);
    button->setAccessibleName(name);
    button->setParent(this);
    connect(&desk_, &HeapDesk::changed, button,
            updates_.emplace_back([this, button, name, caption = std::move(caption)] {
                const QString text = caption();
                button->setText(text.isEmpty() ? name : text);
                button->setEnabled(desk_.ready() && !text.isEmpty());
                button->setVisible(desk_.connected());
            }));
    return button;
}

void HeapTab::updateButtons() const {
    for (const auto& update : updates_) {
        update();
    }
}

void HeapTab::addShowThreads(Table* table,
                             const std::function<std::vector<ThreadId>(int)>& threadsOf,
                             const QString& label) {
    const auto show = [=, this](const QModelIndex& index) {
        workspace().showThreads(label, threadsOf(index.row()));
    };
    connect(table, &Table::picked, this, [=, this](const QModelIndex& index) {
        if (const std::vector<ThreadId> threads = threadsOf(index.row()); !threads.empty()) {
            workspace().selectThread(threads.front());
        }
    });
    connect(table, &Table::activated, this, show);
    connect(table, &Table::menuOpening, this, [=, this](QMenu* menu, const QModelIndex& index) {
        if (const QPersistentModelIndex row(index); row.isValid()) {
            menu->addAction("Show threads", this, [=] { row.isValid() ? show(row) : void(); });
        }
    });
}

} // namespace loomglass
