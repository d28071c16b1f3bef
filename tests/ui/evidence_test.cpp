#include "tests/app/dumps/dump_fixtures.h"
#include "tests/ui/support/window_driver.h"
#include "ui/charts/flame_graph.h"
#include "ui/widgets/stack_view.h"

#include <QComboBox>
#include <QTest>
#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

/// The window on dumps of `DumpSubject`, narrowed to its threads that doze.
class DumpWindow : public testing::Test, public WindowDriver {
protected:
    void openOn(const std::vector<std::string>& paths, const QString& page) {
        window().showSession(openFileSession(paths, {}));
        workspace().setFilterText("frame:doze");
        click(page);
    }

    const std::string first = dumpPath("jdk25.json");
    const std::string later = dumpPath("jdk25-later.json");
};

TEST_F(DumpWindow, TheFlamePageSearchesZoomsAndSharesItsSelection) {
    openOn({later}, "Flame");
    awaitText("All · 6 threads");
    type("Find a method", "BOOK");
    awaitText("16.7% matched");

    auto& graph = find<FlameGraph>("Flame graph");
    QTest::mouseClick(graph.viewport(), Qt::LeftButton, {},
                      graph.boxOf(CallTree::root).center().toPoint());
    for (int row = 0; row < 3; ++row) {
        QTest::keyClick(&graph, Qt::Key_Down);
    }
    awaitText("DumpSubject.doze · 3 threads · 50.0%");
    awaitText("3 threads with this stack");
    QTest::keyClick(&graph, Qt::Key_Return);
    EXPECT_EQ(graph.boxOf(graph.current()).width(), graph.boxOf(CallTree::root).width());

    find<QComboBox>("Weight").setCurrentText("Time pinned");
    awaitText("One moment shows no time");
    find<QComboBox>("Weight").setCurrentText("Threads");
    click("Show threads");
    await("the box's threads", [&] { return workspace().view()->threads.size() == 3; });
}

TEST_F(DumpWindow, AHistoryGivesTimesAndAComparison) {
    openOn({first, later}, "Flame");
    find<QComboBox>("Weight").setCurrentText("Time pinned");
    awaitText("estimated from 2 looks over 3.5 s");
    awaitText("All · about 3.5 s");
    click("Compare");
    awaitText("From 4 to 6 threads, 3.5 s later. 1 group changed in size. 4 threads did not move.");
}

TEST_F(DumpWindow, ComparesWithAnotherFileInTheOrderOfTime) {
    openOn({first}, "Compare");
    awaitText("Nothing to compare with yet");
    click("Compare with a file…");
    answerFileDialog(later);
    awaitText("jdk25.json → jdk25-later.json");
    auto& changes = find<Table>("Groups that changed");
    EXPECT_EQ(changes.model()->index(0, 4).data().toString().toStdString(), "+2");
    QTest::mouseClick(changes.viewport(), Qt::LeftButton, {}, {40, 10});
    awaitText("Its stack");
    EXPECT_TRUE(workspace().selection().empty());
}

TEST_F(DumpWindow, ExportsTheThreadsOnShow) {
    const ScratchDirectory scratch;
    openOn({later}, "Flame");
    awaitText("All · 6 threads");
    chooseMenuItem("JDK thread dump (JSON)…");
    answerFileDialog(scratch / "out.json");
    awaitText("with the filtered threads only");
    EXPECT_EQ(openFileSession({scratch / "out.json"}, {})->latest()->threads.size(), 6U);
}

} // namespace
} // namespace loomglass::test
