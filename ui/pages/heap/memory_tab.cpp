#include "ui/pages/heap/memory_tab.h"

namespace loomglass {

MemoryTab::MemoryTab(Workspace& workspace) : HeapTab(workspace) {
    auto* threads = new Table("Memory of threads", rows_);
    for (const auto& [column, width] : {std::pair(1, 85), {2, 75}, {3, 65}, {4, 100}, {5, 105}}) {
        threads->setColumnWidth(column, width);
    }
    connect(threads, &Table::picked, this, [this, &workspace](const QModelIndex& index) {
        const GroupBytes& bytes = rows_->at(index.row()).bytes;
        bytes.sum.thread != 0 ? workspace.selectThread(bytes.sum.thread)
                              : workspace.selectGroup(bytes.group);
    });
    auto* locals = new Table("ThreadLocals", locals_);
    locals->setColumnWidth(1, 170);
    locals->fitRows(5);
    addShowThreads(
        locals, [this](int row) { return locals_->at(row)->threads; }, "With a ThreadLocal");
    addBar(makeBar());
    QWidget* content =
        framed(vbox({threads, rule(), locals, rule(), framed(vbox({summary_}, 0, space::m))}, 0));
    content->setFocusProxy(threads);
    setContent(content);
    updateButtons();
}

QWidget* MemoryTab::makeBar() {
    const auto choice = [this](const QString& name, const QString& purpose, bool byThread) {
        return tabButton(name, purpose, [this, byThread] {
            byThread_ = byThread;
            invalidate();
        });
    };
    QPushButton* groups =
        choice("By group", "Threads with the same stack and state together", false);
    groups->setChecked(true);
    QPushButton* measure = deskButton(
        "Measure", [this] { return desk().withPause("Measure", HeapWork::Holders); },
        [this] { desk().measureThreads(); }, "primary");
    return framed(
        hbox({groups, choice("By thread", "The threads that take most", true), nullptr, measure},
             space::xs, space::m));
}

TableModel<MemoryTab::Row>* MemoryTab::makeRowModel() {
    return new TableModel<Row>(
        {{.title = "Where", .text = &Row::title, .code = true},
         {.title = "State",
          .text = [](const Row& row) { return toQString(nameOf(row.bytes.group.state)); },
          .state = [](const Row& row) { return row.bytes.group.state; }},
         figureColumn<Row>("Threads", [](const Row& row) { return row.bytes.threads; }),
         figureColumn<Row>(
             "Held", [](const Row& row) { return row.bytes.sum.held; }, countText,
             "Tagged objects, or those whose holders were asked for: see the line below."),
         figureColumn<Row>(
             "Stack chunks", [](const Row& row) { return row.bytes.sum.chunkBytes; }, bytesText,
             "A virtual thread's stack is in the heap while it is unmounted."),
         figureColumn<Row>(
             "ThreadLocals", [](const Row& row) { return row.bytes.sum.localBytes; }, bytesText,
             "The values, with all that they reach and no static field does.")},
        this, [](const Row& row) {
            const auto& [stack, state] = row.bytes.group;
            return row.bytes.sum.thread != 0 ? QString::number(row.bytes.sum.thread)
                                             : QString("%1 %2").arg(stack).arg(int(state));
        });
}

TableModel<const ThreadLocalUse*>* MemoryTab::makeLocalsModel() {
    using Use = const ThreadLocalUse*;
    return new TableModel<Use>(
        {{.title = "ThreadLocal", .text = [](Use use) { return oneLine(use->name); }, .code = true},
         {.title = "Value",
          .text = [](Use use) { return oneLine(sourceName(use->valueClass)); },
          .code = true},
         figureColumn<Use>("Threads", [](Use use) { return std::ssize(use->threads); }),
         figureColumn<Use>("Bytes", &ThreadLocalUse::bytes, bytesText)},
        this);
}

std::vector<MemoryTab::Row> MemoryTab::groupRows(const View& view, const ThreadMemory& memory) {
    std::vector<Row> rows;
    for (const GroupBytes& group : bytesByGroup(memory, *view.snapshot, view.threads)) {
        if (rows.size() < mostRows) {
            rows.push_back({stackTitle(view.snapshot->symbols, group.group.stack), group});
        }
    }
    return rows;
}

std::vector<MemoryTab::Row> MemoryTab::threadRows(const View& view, const ThreadMemory& memory) {
    std::vector<std::pair<const ThreadBytes*, ThreadIndex>> met;
    for (const ThreadIndex index : view.threads) {
        if (const ThreadBytes* bytes = memory.find(view.snapshot->threads[index].id)) {
            met.emplace_back(bytes, index);
        }
    }
    const std::span first = std::span(met).first(std::min(met.size(), mostRows));
    std::ranges::partial_sort(met, met.begin() + std::ssize(first), std::greater(),
                              [](const auto& each) { return each.first->weight(); });
    std::vector<Row> rows;
    for (const auto& [bytes, index] : first) {
        const Thread& thread = view.snapshot->threads[index];
        rows.push_back({dotted({threadTitle(*view.snapshot, thread),
                                stackTitle(view.snapshot->symbols, thread.stack)}),
                        {groupKeyOf(thread), 1, *bytes}});
    }
    return rows;
}

void MemoryTab::refresh() {
    const auto memory = desk().facts().memory;
    if (!memory) {
        showEmpty(Icon::Heap, "Not measured yet",
                  desk().connected()
                      ? "This walks the heap and pauses the JVM, so it runs only when you ask."
                      : "Nobody had asked for such a walk by this moment.");
        return;
    }
    job().run(
        [view = workspace().view(), memory, byThread = byThread_](const Work&) {
            return byThread ? threadRows(*view, *memory) : groupRows(*view, *memory);
        },
        [this, memory](const auto& rows) {
            rows_->setRows(*rows);
            if (const auto before = std::exchange(memory_, memory); before != memory) {
                std::vector<const ThreadLocalUse*> uses;
                for (const ThreadLocalUse& use : memory->locals) {
                    uses.push_back(&use);
                }
                locals_->setRows(std::move(uses));
            }
            summary_->setText(dotted(
                {pauseText(memory->pause), "Held counts " + oneLine(sourceName(memory->subject)),
                 rows->size() == mostRows ? "only the first " + countText(mostRows, "row") : ""}));
            rows->empty() && workspace().narrowed() ? showNoMatch() : showContent();
        });
}

} // namespace loomglass
