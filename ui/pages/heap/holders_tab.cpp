#include "ui/pages/heap/holders_tab.h"

#include <unordered_map>

namespace loomglass {

HoldersTab::HoldersTab(Workspace& workspace)
    : HeapTab(workspace),
      roots_(new TableModel<RootHolder>(
          {{.title = "Held by",
            .text =
                [](const RootHolder& root) { return oneLine(describeRoot(root.kind, root.name)); },
            .explanation = "An object counts for the first root that reaches it, static fields "
                           "before threads, and for each that refers to it directly."},
           figureColumn<RootHolder>("Objects", &RootHolder::count),
           figureColumn<RootHolder>("Bytes", &RootHolder::bytes, bytesText)},
          this)) {
    auto* roots = new Table("Roots", roots_);
    roots->fitRows(5);
    auto* stacks = new Table("Stack slots", slots_, 1);
    for (const auto& [column, width] : {std::pair(0, 150), {2, 55}, {3, 85}, {4, 85}}) {
        stacks->setColumnWidth(column, width);
    }
    addShowThreads(stacks, [this](int row) { return slots_->at(row).holding.threads; }, "Holders");
    const auto choice = [this](const QString& name, const QString& purpose, bool byThread) {
        return tabButton(name, purpose, [this, byThread] {
            byThread_ = byThread;
            present(result_);
        });
    };
    QPushButton* groups =
        choice("By group", "Threads with the same stack and state together", false);
    groups->setChecked(true);
    QHBoxLayout* choices = hbox(
        {groups, choice("By thread", "A row for each slot of each thread", true), nullptr, shown_},
        space::xs, space::s);
    QWidget* content = framed(vbox({framed(vbox({title_, summary_}, space::xs, space::m)), roots,
                                    rule(), framed(choices), stacks},
                                   0));
    content->setFocusProxy(stacks);
    setContent(content);
    connect(&desk(), &HeapDesk::holdersFound, this, &HoldersTab::present);
}

TableModel<HoldersTab::Row>* HoldersTab::makeSlotModel() {
    TableColumn<Row> slot = figureColumn<Row>(
        "Slot", [](const Row& row) { return row.holding.slot; },
        [](std::int64_t number) { return number < 0 ? QString("code") : QString::number(number); },
        "The local's place in its frame; \"code\" for a reference of native or compiled code.");
    return new TableModel<Row>(
        {{.title = "Threads", .text = &Row::who},
         {.title = "Frame",
          // The package is what a narrow column can best do without.
          .text =
              [](const Row& row) {
                  const QString method = row.frame.section(u'(', 0, 0);
                  return method.section(u'.', -2) + row.frame.mid(method.size());
              },
          .tooltip = &Row::frame,
          .code = true},
         slot,
         figureColumn<Row>("Objects", [](const Row& row) { return row.holding.total.count; }),
         figureColumn<Row>(
             "Bytes", [](const Row& row) { return row.holding.total.bytes; }, bytesText)},
        this);
}

void HoldersTab::present(std::shared_ptr<const HoldersResult> result) {
    result_ = std::move(result);
    stale_ = true;
    invalidate();
}

std::vector<HoldersTab::Row> HoldersTab::rowsOf(const HoldersResult& result, bool byThread,
                                                std::size_t& total) {
    const Snapshot& snapshot = *result.snapshot;
    std::vector<SlotHolding> holdings =
        byThread ? holdingsByThread(result.holders) : holdingsByGroup(result.holders, snapshot);
    total = holdings.size();
    holdings.resize(std::min(total, mostRows));
    std::unordered_map<ThreadId, QString> titles;
    for (const SlotHolding& holding : holdings) {
        titles[holding.threads.front()] = u'#' + QString::number(holding.threads.front());
    }
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) {
        if (const auto title = titles.find(thread.id); title != titles.end()) {
            title->second = threadTitle(snapshot, thread);
        }
    });
    std::vector<Row> rows;
    for (const SlotHolding& holding : holdings) {
        const QString who = holding.threads.size() == 1
                                ? titles[holding.threads.front()]
                                : countText(holding.threads.size(), "thread");
        rows.push_back({holding,
                        dotted({who, holding.group ? toQString(nameOf(holding.group->state)) : ""}),
                        oneLine(result.holders.frames[holding.frame])});
    }
    return rows;
}

void HoldersTab::refresh() {
    if (!result_) {
        showEmpty(Icon::Heap, "No holders yet",
                  desk().connected() ? "Pick a class or a tag set, and choose Find holders."
                                     : "Only a running JVM can say who holds its objects.");
        return;
    }
    if (!std::exchange(stale_, false)) {
        return;
    }
    job().run(
        [result = result_, byThread = byThread_](const Work&) {
            std::size_t total = 0;
            std::vector<Row> rows = rowsOf(*result, byThread, total);
            return std::tuple(result, std::move(rows), total, allRoots(result->holders));
        },
        [this](const auto& found) {
            const auto& [result, rows, total, roots] = *found;
            HeapShare reached;
            for (const ClassCount& row : result->holders.classes) {
                reached = {reached.count + row.count, reached.bytes + row.bytes};
            }
            title_->setText("Holders of " + oneLine(sourceName(result->holders.subject)));
            summary_->setText(dotted({countText(reached.count, "reachable object"),
                                      bytesText(reached.bytes), pauseText(result->holders.pause)}));
            shown_->setText(total == 0 ? "No stack holds any"
                            : total > rows.size()
                                ? QString("The first %1 of %2")
                                      .arg(countText(rows.size()), countText(total, "slot"))
                                : countText(total, "slot"));
            roots_->setRows(roots);
            slots_->setRows(rows);
            showContent();
        });
}

} // namespace loomglass
