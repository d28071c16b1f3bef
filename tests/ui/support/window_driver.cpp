#include "tests/ui/support/window_driver.h"

#include "ui/pages/threads/outline_header.h"
#include "ui/widgets/table.h"

#include <QAction>
#include <QFileDialog>
#include <QLineEdit>
#include <QScrollBar>
#include <QSettings>
#include <QTest>

namespace loomglass::test {

WindowEnvironment::WindowEnvironment() {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    QCoreApplication::setOrganizationName("loomglass");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings_.path().c_str());
}

WindowDriver::WindowDriver() {
    QSettings().clear();
    restart();
}

WindowDriver::~WindowDriver() {
    window_.reset();
    finishBackgroundWork();
}

void WindowDriver::restart() {
    window_.reset();
    window_ = std::make_unique<MainWindow>(targets_);
    window_->show();
    window_->activateWindow();
    await("the window", [this] { return window_->isActiveWindow(); });
}

Workspace& WindowDriver::workspace() {
    await("threads", [this] { return window_->workspace() && window_->workspace()->view(); });
    return *window_->workspace();
}

void WindowDriver::await(const QString& what, const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(patience);
    // Layouts settle in the event loop, so it runs at least once.
    for (QCoreApplication::processEvents(); !condition(); QTest::qWait(1)) {
        if (deadline.hasExpired()) {
            QStringList texts;
            for (const QLabel* label : window_->findChildren<QLabel*>()) {
                texts << (label->isVisible() ? label->text() : QString());
            }
            texts.removeAll(QString());
            throw std::runtime_error(
                ("Waited in vain for " + what + ". On show: " + texts.join(" | ")).toStdString());
        }
    }
}

bool WindowDriver::shows(const QString& text) const {
    return std::ranges::any_of(window_->findChildren<QLabel*>(), [&](const QLabel* label) {
        return label->isVisible() && label->text().contains(text);
    });
}

void WindowDriver::awaitText(const QString& text) {
    await(text, [&] { return shows(text); });
}

QWidget& WindowDriver::findWidget(const QString& name,
                                  const std::function<bool(const QWidget*)>& fits) {
    QWidget* found = nullptr;
    await(name, [&] {
        const auto widgets = window_->findChildren<QWidget*>();
        const auto match = std::ranges::find_if(widgets, [&](const QWidget* widget) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            return widget->isVisible() && fits(widget) &&
                   (widget->accessibleName() == name || (button && button->text() == name));
        });
        found = match == widgets.end() ? nullptr : *match;
        return found != nullptr;
    });
    return *found;
}

void WindowDriver::click(const QString& button) {
    auto& widget = find<QAbstractButton>(button);
    await(button + " to be enabled", [&] { return widget.isEnabled(); });
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {space::s, widget.height() / 2});
}

void WindowDriver::type(const QString& field, const QString& text) {
    auto& edit = find<QLineEdit>(field);
    edit.setFocus();
    edit.selectAll();
    text.isEmpty() ? QTest::keyClick(&edit, Qt::Key_Delete) : QTest::keyClicks(&edit, text);
}

void WindowDriver::press(const QKeySequence& keys) {
    QWidget* focus = QApplication::focusWidget();
    QTest::keySequence(focus ? focus : window_.get(), keys);
}

void WindowDriver::chooseMenuItem(const QString& text) {
    for (QAction* action : window_->findChildren<QAction*>()) {
        if (action->text().remove(u'&') == text && action->isEnabled()) {
            action->trigger();
            return;
        }
    }
    throw std::runtime_error("No menu has " + text.toStdString());
}

void WindowDriver::answerFileDialog(const std::string& path) {
    QFileDialog* dialog = nullptr;
    await("a file dialog",
          [&] { return (dialog = window_->findChild<QFileDialog*>()) != nullptr; });
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(QString::fromStdString(path));
    QTest::keyClick(name, Qt::Key_Return);
}

QModelIndex WindowDriver::cell(const QString& table, int column, const QString& text,
                               Qt::MatchFlags how, const QModelIndex& parent) {
    const QAbstractItemModel& model = *find<Table>(table).model();
    const QPersistentModelIndex above(parent);
    QModelIndexList found;
    await(table + " to show " + text, [&] {
        found = model.match(model.index(0, column, above), Qt::DisplayRole, text, 1, how);
        return !found.isEmpty();
    });
    return found.front();
}

void WindowDriver::clickCell(const QString& table, const QModelIndex& cell) {
    const QPersistentModelIndex wanted(cell);
    auto& view = find<Table>(table);
    view.scrollTo(wanted);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(wanted).center());
}

QAction& WindowDriver::menuItem(const QString& table, const QModelIndex& cell,
                                const QString& text) {
    const QPersistentModelIndex wanted(cell);
    contextMenu_.clear();
    emit find<Table>(table).menuOpening(&contextMenu_, wanted);
    for (QAction* action : contextMenu_.actions()) {
        if (action->text() == text) {
            return *action;
        }
    }
    throw std::runtime_error("The menu has no " + text.toStdString());
}

OutlineView& WindowDriver::threadList() {
    workspace();
    if (const auto* list = window_->findChild<OutlineView*>(); !list || !list->isVisible()) {
        click("Threads");
    }
    return find<OutlineView>("Thread list");
}

void WindowDriver::awaitRows(std::size_t count) {
    const OutlineView& list = threadList();
    await(QString::number(count) + " rows", [&] {
        return list.outline()->rows.size() == count &&
               list.outline()->arrangement->view == window_->workspace()->view();
    });
}

int WindowDriver::rowWith(const QString& text) {
    const OutlineView& list = threadList();
    int row = 0;
    await("a row with " + text, [&] {
        const auto count = std::min<std::ptrdiff_t>(std::ssize(list.outline()->rows), 1000);
        for (row = 0; row < count && !list.rowText(row).contains(text);) {
            ++row;
        }
        return row < count;
    });
    return row;
}

void WindowDriver::clickRow(int row) {
    // No event loop runs here, so the row is still the one that the caller means.
    auto& list = *window_->findChild<OutlineView*>();
    if (!list.viewport()->rect().contains(list.rowRect(row))) {
        list.verticalScrollBar()->setValue(row);
    }
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.rowRect(row).center());
}

void WindowDriver::clickHeader(int column) {
    const OutlineHeader& header = threadList().header();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(column) + space::xl, space::m});
}

} // namespace loomglass::test
