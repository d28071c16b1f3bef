#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"
#include "tests/ui/support/window_driver.h"
#include "ui/charts/call_chart.h"
#include "ui/charts/carrier_timeline.h"
#include "ui/widgets/table.h"

#include <QTest>
#include <QWheelEvent>

namespace loomglass::test {
namespace {

class YieldsWindow : public testing::Test, public WindowDriver {
protected:
    bool lists(const QString& table, int column, const QString& text) {
        const QAbstractItemModel& model = *find<Table>(table).model();
        return !model.match(model.index(0, column), Qt::DisplayRole, text, 1, Qt::MatchContains)
                    .empty();
    }
};

TEST_F(YieldsWindow, RecordsWhileOpenAndZoomsPicksAndSelects) {
    TargetJvm jvm(25, "Yielders");
    window().showSession(jvm.attach());
    workspace().showPage("Yields");
    awaitText("No virtual thread has run");
    jvm.send("linger 1 7");
    const ThreadId lingering = std::stoll(jvm.waitFor("DONE "));
    awaitText("8 yields");
    EXPECT_TRUE(lists("Yield sites", 1, "Yielders.politely"));

    auto& chart = find<CarrierTimeline>("Carrier timeline");
    const Timeline timeline(workspace().snapshot());
    const auto lane = std::ranges::find_if(timeline.lanes(),
                                           [](const auto& each) { return each.spans.size() > 0; });
    const Span span = lane->spans[0];
    const auto onSpan = [&] {
        return QPoint(
            chart.xOf(span.start() + span.length() / 2),
            chart.rowRect(static_cast<int>(lane - timeline.lanes().begin())).center().y());
    };
    const Duration before = chart.shown().to - chart.shown().from;
    QWheelEvent wheel(onSpan(), {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(chart.viewport(), &wheel);
    EXPECT_LT(chart.shown().to - chart.shown().from, before / 2);
    QTest::mouseClick(chart.viewport(), Qt::LeftButton, {}, onSpan());
    EXPECT_EQ(workspace().selection().thread, lingering);
    awaitText("8 mounts");

    chart.follow(std::nullopt);
    QTest::keyClick(&chart, Qt::Key_Space);
    awaitText("8 mounts in the selected");

    workspace().showPage("Threads");
    await("the end of recording", [&] { return !workspace().snapshot()->yields->recording; });
}

TEST_F(YieldsWindow, TracesTheSelectedThreadAndTellsWhenAFrameReturns) {
    TargetJvm jvm(25, "Traced",
                  {{"--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"}, {}, Agent::Full});
    const SessionPtr session = jvm.attach();
    const SnapshotPtr first = refresh(session);
    window().showSession(session);
    workspace().selectThread(threadNamed(*first, "virtual").id);
    await("the thread", [&] { return static_cast<bool>(workspace().subject()); });
    workspace().showPage("Trace");
    click("Trace selected thread");
    awaitText("Tracing.");
    jvm.send("virtual");
    awaitText("The thread ended");
    EXPECT_TRUE(lists("Trace steps", 3, "threw after"));
    EXPECT_FALSE(lists("Trace steps", 2, "VirtualThread.tryYield"));
    click("Fold JDK frames");
    await("JDK frames", [&] { return lists("Trace steps", 2, "VirtualThread.tryYield"); });

    const Thread& nested = threadNamed(*first, "nested");
    const auto frames = framesOf(*first, nested);
    const auto own = std::ranges::find_if(
        frames, [](const auto& frame) { return frame.starts_with("Traced."); });
    workspace().select({.thread = nested.id, .frame = own - frames.begin()});
    await("the frame", [&] { return workspace().subjectIsCurrent(); });
    click("Tell me when this frame returns");
    awaitText("Waiting for Traced.recurse to return.");
    workspace().showPage("Threads");
    jvm.send("nested");
    awaitText("Traced.recurse returned after");
}

} // namespace
} // namespace loomglass::test
