#include "models/analysis/filter.h"
#include "models/items/job.h"
#include "models/items/outline.h"
#include "models/items/table_model.h"
#include "models/items/thread_columns.h"
#include "tests/support/snapshot_builder.h"

#include <QAbstractItemModelTester>
#include <QCoreApplication>
#include <gmock/gmock.h>

#include <latch>
#include <thread>

namespace loomglass::test {
namespace {

using testing::ElementsAre;

/// A row as its depth in dots, and then a thread's name or a branch's total.
std::vector<std::string> outlineLines(const SnapshotBuilder& builder, OutlineMode mode, int column,
                                      bool descending = false) {
    auto view = std::make_shared<View>(View{builder.publish()});
    view->snapshot->forEachThread(
        [&](ThreadIndex i, const Thread&) { view->threads.push_back(i); });
    const auto arrangement = std::make_shared<Arrangement>(arrange(
        view, mode, {standardThreadColumns()[column].keys, descending, column == CountColumn},
        nullptr, {}));
    std::set<std::uint64_t> all;
    for (const Branch& branch : arrangement->branches) {
        all.insert(branch.id);
    }
    const Outline outline = layOut(arrangement, all);
    std::vector<std::string> lines;
    lines.reserve(outline.rows.size());
    for (const OutlineRow& row : outline.rows) {
        lines.push_back(std::string(row.depth, '.') +
                        (row.branch ? std::to_string(outline.branchOf(row).total)
                                    : std::string(view->snapshot->nameOf(outline.threadOf(row)))));
    }
    return lines;
}

TEST(Outline, SortsNamesByTheirLastNumber) {
    SnapshotBuilder builder;
    for (const char* name : {"w-10", "w-9", "", "a", "w-", "7", "w-100"}) {
        builder.add(name, ThreadState::Wait, "A.a");
    }
    EXPECT_THAT(outlineLines(builder, OutlineMode::List, NameColumn),
                ElementsAre("", "7", "a", "w-", "w-9", "w-10", "w-100"));
}

TEST(Outline, KeepsItsOrderAsTheFilterNarrowsAndWidens) {
    SnapshotBuilder builder;
    for (int i = 0; i < 200; ++i) {
        builder.add("w-" + std::to_string(i * 37 % 150), ThreadState::Wait, "A.a");
    }
    const SnapshotPtr snapshot = builder.publish();
    const ThreadOrder order{standardThreadColumns()[NameColumn].keys, true};
    std::optional<Arrangement> shown;
    for (const char* text : {"", "name:1", "name:12", "name:2", "name:3", ""}) {
        const auto view = std::make_shared<View>(View{snapshot, Filter(text).select(*snapshot)});
        shown = arrange(view, OutlineMode::List, order, shown ? &*shown : nullptr, {});
        EXPECT_EQ(shown->members, sortThreads(*snapshot, view->threads, order.keys, true)) << text;
    }
}

TEST(Outline, OrdersGroupsBySizeOrByColumn) {
    SnapshotBuilder builder;
    builder.add("x", ThreadState::Wait, "a.Zoo.feed");
    builder.add("y", ThreadState::Wait, "z.Ant.dig");
    builder.add("z", ThreadState::Wait, "a.Zoo.feed");
    EXPECT_THAT(outlineLines(builder, OutlineMode::Groups, CountColumn, true),
                ElementsAre("2", ".x", ".z", "1", ".y"));
    EXPECT_THAT(outlineLines(builder, OutlineMode::Groups, WhereColumn),
                ElementsAre("1", ".y", "2", ".x", ".z"));
}

TEST(Outline, NestsScopesAndLosesNoThreadToACircle) {
    SnapshotBuilder builder;
    for (const auto& [name, parent] :
         {std::pair{"inner", 2U}, {"outer", 0U}, {"empty", 2U}, {"hen", 5U}, {"egg", 4U}}) {
        builder.store().draft().containers.append({builder.store().addText(name), parent});
    }
    for (const auto& [name, container] :
         {std::pair{"r", 0U}, {"o", 2U}, {"i1", 1U}, {"i2", 1U}, {"h", 4U}, {"e", 5U}}) {
        builder.add(name, ThreadState::Wait, "A.a", {.container = container});
    }
    EXPECT_THAT(outlineLines(builder, OutlineMode::Containers, CountColumn, true),
                ElementsAre("3", ".2", "..i1", "..i2", ".o", "1", ".r", "1", ".h", "1", ".e"));
}

TEST(TableModel, KeepsAHeldRowThroughSortingAndNewRows) {
    const auto itself = [](const QString& row) { return row; };
    TableModel<QString> model({{"Word", itself}}, nullptr, itself);
    const QAbstractItemModelTester tester(&model,
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    model.setRows({"b", "c", "a"});
    const QPersistentModelIndex held = model.index(1, 0);
    model.sort(0, Qt::AscendingOrder);
    EXPECT_EQ(held.row(), 2);
    model.setRows({"d", "c"});
    EXPECT_EQ(held.row(), 0);
    model.setRows({"x", "y", "z"});
    EXPECT_FALSE(held.isValid());
}

TEST(Job, DropsAStaleResultAndFreesResultsElsewhere) {
    int argc = 0;
    const QCoreApplication application(argc, nullptr);
    std::latch started(1);
    std::latch superseded(1);
    std::thread::id freedOn = std::this_thread::get_id();
    std::vector<int> delivered;
    Job job;
    job.run(
        [&](const Work&) {
            started.count_down();
            superseded.wait();
            return 1;
        },
        [&](const auto& result) { delivered.push_back(*result); });
    started.wait();
    job.run(
        [&](const Work&) {
            return std::shared_ptr<int>(new int(2), [&](const int* value) {
                freedOn = std::this_thread::get_id();
                delete value;
            });
        },
        [&](const auto& result) { delivered.push_back(**result); });
    superseded.count_down();
    while (job.busy()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    finishBackgroundWork();
    EXPECT_THAT(delivered, ElementsAre(2));
    EXPECT_NE(freedOn, std::this_thread::get_id());
}

} // namespace
} // namespace loomglass::test
