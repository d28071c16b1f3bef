#include "tests/ui/support/fake_session.h"
#include "tests/ui/support/window_driver.h"
#include "ui/widgets/stack_view.h"

#include <QClipboard>
#include <QScrollBar>
#include <QTest>
#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

constexpr const char* poolStack = "java.util.concurrent.locks.LockSupport.park:1 "
                                  "java.util.concurrent.Semaphore.acquire:2 shop.Pool.take:12 "
                                  "shop.Checkout.run:40";

/// 200 threads in `Pool.take` and 3 in `Mailer.nap`, on the Threads page.
class ShopWindow : public testing::Test, public WindowDriver {
protected:
    ShopWindow() {
        add(200, "worker-", ThreadState::Lock, poolStack);
        add(3, "<b>mail</b>-", ThreadState::Sleep, "shop.Mailer.nap:7");
        session->publish();
        window().showSession(session);
        awaitRows(2);
    }

    void add(int count, const std::string& name, ThreadState state, const char* stack) {
        for (int i = 1; i <= count; ++i) {
            session->builder.add(name + std::to_string(i), state, stack);
        }
    }

    void publishAndWait() {
        const SnapshotPtr published = session->publish();
        await("the refresh", [&] { return workspace().snapshot() == published; });
    }

    std::shared_ptr<FakeSession> session = std::make_shared<FakeSession>();
};

TEST_F(ShopWindow, OpensGroupsAndInspectsThreadsFromTheKeyboard) {
    clickRow(rowWith("Pool.take"));
    awaitText("200 threads with this stack");
    auto& stack = find<StackView>("Stack");
    EXPECT_EQ(stack.model()->rowCount(), 3);
    QTest::mouseClick(stack.viewport(), Qt::LeftButton, {}, {40, 10});
    EXPECT_EQ(stack.model()->rowCount(), 5);

    clickRow(0);
    press(Qt::Key_Right);
    awaitRows(202);
    press(Qt::Key_Down);
    awaitText("worker-1");
    press(QKeySequence::Copy);
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(),
                testing::HasSubstr("\tat shop.Pool.take(Pool.java:12)\n"));
    press(Qt::Key_Left);
    press(Qt::Key_Left);
    awaitRows(2);
}

TEST_F(ShopWindow, KeepsSelectionScrollAndExpansionThroughARefresh) {
    clickRow(0);
    press(Qt::Key_Return);
    awaitRows(202);
    clickRow(100);
    OutlineView& list = threadList();
    const QRect before = list.rowRect(list.currentRow());

    add(500, "reader-", ThreadState::Io, "shop.Feed.read:3");
    publishAndWait();
    awaitRows(203);
    EXPECT_EQ(workspace().selection().thread, 100);
    EXPECT_EQ(list.currentRow(), 101);
    EXPECT_EQ(list.rowRect(list.currentRow()), before);
}

TEST_F(ShopWindow, KeepsAThreadThatHasEndedInTheInspector) {
    workspace().selectThread(201);
    awaitText("<b>mail</b>-1");
    EXPECT_EQ(find<QLabel>("Selection").textFormat(), Qt::PlainText);
    session->builder.store().put(200, {});
    session->publish();
    awaitText("This thread is not in the snapshot on show");
    EXPECT_TRUE(shows("<b>mail</b>-1"));
}

TEST_F(ShopWindow, SortsTheListAndRemembersTheLayout) {
    click("List");
    awaitRows(203);
    clickHeader(NameColumn);
    clickHeader(NameColumn);
    await("descending names", [&] { return threadList().rowText(0).startsWith("worker-200"); });

    restart();
    window().showSession(session);
    awaitRows(203);
    EXPECT_TRUE(threadList().rowText(1).startsWith("worker-199"));
}

TEST_F(ShopWindow, FiltersAndExplainsWhatItCannot) {
    type("Filter", "-frame:Pool");
    awaitText("3 of 203 threads in 1 group");
    type("Filter", "state:asleep");
    awaitText("There is no state \"asleep\"");
    type("Filter", "name:nobody");
    click("Show all threads");
    awaitRows(2);
    click("state:lock");
    awaitText("200 of 203 threads");

    workspace().showThreads("Suspects", {2, 202});
    awaitText("2 of 203 threads in 2 groups");
    click("Chosen threads");
    await("all threads", [&] { return workspace().view()->threads.size() == 203; });
}

TEST_F(ShopWindow, AsksForNoRefreshWhileFrozenOrHidden) {
    EXPECT_TRUE(session->watching);
    click("Freeze");
    EXPECT_FALSE(session->watching);
    const SnapshotPtr held = workspace().snapshot();
    const SnapshotPtr newer = session->publish();
    type("Filter", "mail");
    awaitText("3 of 203");
    EXPECT_EQ(workspace().snapshot(), held);

    click("Resume");
    await("the newer snapshot", [&] { return workspace().snapshot() == newer; });
    window().hide();
    EXPECT_FALSE(session->watching);
    window().show();
    EXPECT_TRUE(session->watching);
}

TEST_F(ShopWindow, LooksBackAndPicksARange) {
    const SnapshotPtr first = workspace().snapshot();
    add(1, "late-", ThreadState::Running, "shop.Late.run");
    for (int i = 0; i < 30; ++i) {
        publishAndWait();
    }
    QWidget& strip = find("History");
    QTest::mouseClick(&strip, Qt::LeftButton, {}, {20, 10});
    awaitText("Looking back to");
    awaitRows(2);
    EXPECT_EQ(workspace().snapshot(), first);

    QTest::mousePress(&strip, Qt::LeftButton, {}, {600, 10});
    QTest::mouseRelease(&strip, Qt::LeftButton, {}, {300, 10});
    ASSERT_TRUE(workspace().range());
    EXPECT_LT(workspace().range()->from, workspace().range()->to);
    click("Back to newest");
    await("the newest", [&] { return workspace().snapshot() == session->latest(); });
    EXPECT_FALSE(workspace().range());
}

TEST_F(ShopWindow, TellsWhatTheAgentCannotSee) {
    session->builder.store().draft().census = {.slowReason = "unknown JDK", .unlisted = 7};
    session->publish();
    awaitText("unknown JDK");
    awaitText("pauses the target");
    click("Find them");
    awaitText("210 threads in 3 groups");
    EXPECT_FALSE(shows("pauses the target"));
}

TEST_F(ShopWindow, KeepsTheLastDataWhenTheSessionEnds) {
    session->end("The JVM has exited.");
    awaitText("The JVM has exited. The last data stays on screen.");
    awaitRows(2);
    EXPECT_FALSE(find("Freeze").isEnabled());
}

TEST_F(ShopWindow, SwitchesTheme) {
    const auto brightness = [&] {
        return threadList().grab().toImage().pixelColor(100, 200).lightness();
    };
    chooseMenuItem("Dark");
    EXPECT_LT(brightness(), 60);
    chooseMenuItem("Light");
    EXPECT_GT(brightness(), 200);
}

} // namespace
} // namespace loomglass::test
