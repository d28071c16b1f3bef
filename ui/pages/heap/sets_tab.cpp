#include "ui/pages/heap/sets_tab.h"

namespace loomglass {
namespace {

TableModel<TagSet>* tagSetModel(QObject* parent) {
    TableColumn<TagSet> alive = figureColumn<TagSet>(
        "Alive", &TagSet::alive, countText, "Not yet freed. Garbage stays until it is collected.");
    alive.share = [](const TagSet& set) {
        return static_cast<double>(set.alive()) /
               static_cast<double>(std::max<std::int64_t>(1, set.tagged));
    };
    return new TableModel<TagSet>(
        {{.title = "Set", .text = [](const TagSet& set) { return oneLine(set.name); }},
         {.title = "Of",
          .text = [](const TagSet& set) { return oneLine(set.source); },
          .dim = [](const TagSet&) { return true; }},
         figureColumn<TagSet>("Tagged", &TagSet::tagged),
         alive,
         figureColumn<TagSet>("Freed", &TagSet::freed),
         figureColumn<TagSet>("Bytes", &TagSet::bytes, bytesText, "Of those that are alive.")},
        parent, [](const TagSet& set) { return toQString(set.name); });
}

} // namespace

SetsTab::SetsTab(Workspace& workspace)
    : HeapTab(workspace), rows_(tagSetModel(this)), objects_(new SetObjects(workspace)) {
    for (const auto& [column, width] : {std::pair(0, 130), {2, 85}, {3, 85}, {4, 85}, {5, 85}}) {
        table_->setColumnWidth(column, width);
    }
    table_->fitRows(4);
    addBar(makeBar());
    QVBoxLayout* column = vbox({table_, rule(), chart_, rule(), objects_}, 0);
    column->setStretchFactor(chart_, 2);
    column->setStretchFactor(objects_, 3);
    QWidget* content = framed(column);
    content->setFocusProxy(table_);
    setContent(content);

    connect(table_, &Table::picked, this, &SetsTab::invalidate);
    connect(&workspace, &Workspace::subjectChanged, this, &SetsTab::updateButtons);
    connect(&desk(), &HeapDesk::setAdded, this, [this](const QString& name) {
        awaited_ = name;
        invalidate();
    });
    updateButtons();
}

QWidget* SetsTab::makeBar() {
    QPushButton* tag = deskButton(
        "Tag selection…",
        [this] {
            const Subject& subject = workspace().subject();
            return !subject || subject.gone ? ""
                   : subject.isGroup        ? "Tag group's objects…"
                                            : "Tag thread's objects…";
        },
        [this] { tagSelection(); });
    setPlainTip(tag, "Tags all that the selected thread or group reaches, though not through "
                     "classes, loaders, executors or other threads.");
    QPushButton* holders = deskButton(
        "Find holders",
        [this] {
            return chosen() != nullptr ? desk().withPause("Find holders", HeapWork::Holders) : "";
        },
        [this] { desk().findHolders({.set = chosen()->name}); });
    QPushButton* remove = deskButton(
        "Remove", [this] { return chosen() != nullptr ? "Remove" : ""; },
        [this] { desk().removeSet(chosen()->name); });
    return framed(hbox({holders, remove, nullptr, tag}, space::s, space::m));
}

const TagSet* SetsTab::chosen() const {
    const QModelIndex current = table_->currentIndex();
    return current.isValid() ? &rows_->at(current.row()) : nullptr;
}

void SetsTab::tagSelection() {
    const Subject& subject = workspace().subject();
    const Snapshot& snapshot = *subject.snapshot;
    askForTagSet(this, desk(),
                 subject.isGroup ? stackTitle(snapshot.symbols, subject.thread.stack)
                                 : threadTitle(snapshot, subject.thread),
                 reachCostText(subject.count),
                 [view = workspace().view(), subject](HeapPort& heap, const std::string& name,
                                                      const Work& work) {
                     std::vector<ThreadId> threads;
                     for (const ThreadIndex index : view->threads) {
                         if (const Thread& each = view->snapshot->threads[index];
                             subject.isGroup && groupKeyOf(each) == groupKeyOf(subject.thread)) {
                             threads.push_back(each.id);
                         }
                     }
                     return heap.tagThreads(
                         name, subject.isGroup ? threads : std::vector{subject.thread.id}, work);
                 });
}

void SetsTab::refresh() {
    if (const auto& sets = desk().facts().sets; std::exchange(shown_, sets) != sets) {
        rows_->setRows(*sets);
    }
    for (int row = 0; row < rows_->rowCount(); ++row) {
        const bool isAwaited = toQString(rows_->at(row).name) == awaited_;
        if (isAwaited || chosen() == nullptr) {
            table_->setCurrentIndex(rows_->index(row, 0));
            awaited_ = isAwaited ? QString() : awaited_;
        }
    }
    updateButtons();
    if (chosen() == nullptr) {
        showEmpty(Icon::Heap, "No tag sets",
                  desk().connected()
                      ? "Tag the instances of a class, an object in a thread's locals, or all "
                        "that the selected thread reaches. Then watch them being freed."
                      : "There were none at this moment.");
        return;
    }
    chart_->setSet(*chosen(), workspace().snapshot()->time);
    objects_->setVisible(desk().connected());
    objects_->setSet(*chosen());
    showContent();
}

} // namespace loomglass
