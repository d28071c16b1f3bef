#include "models/items/text.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"
#include "tests/ui/support/window_driver.h"
#include "ui/widgets/stack_view.h"

#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QTest>
#include <QWindow>

#include <csignal>
#include <fstream>

namespace loomglass::test {
namespace {

class OpeningWindow : public testing::Test, public WindowDriver {};

TEST_F(OpeningWindow, ShowsTheDemoFromOneClick) {
    click("Try the demo");
    await("ten thousand threads",
          [&] { return workspace().snapshot()->count(ThreadKind::Virtual) >= 9000; });
    click("Freeze");
    type("Filter", "kind:virtual");
    clickRow(rowWith("sleep"));
    awaitText("with this stack");
    EXPECT_GT(find<StackView>("Stack").model()->rowCount(), 1);
}

TEST_F(OpeningWindow, AttachesFromTheListAndOutlivesTheTarget) {
    const TargetJvm jvm(21, "Idle");
    clickCell("Running JVMs", cell("Running JVMs", 1, toQString(jvm.target())));
    click("Attach");
    EXPECT_EQ(workspace().snapshot()->target.pid, jvm.pid());
    threadList();
    click("List");
    rowWith("main");

    jvm.signal(SIGKILL);
    awaitText("The last data stays on screen");
    clickRow(rowWith("Reference Handler"));
    awaitText("platform thread");
}

TEST_F(OpeningWindow, LaunchesFromTheFormWhichRemembers) {
    click("Launch a program");
    find<QComboBox>("JDK").setEditText(toQString(jdkHome(25).string()));
    click("Launch");
    awaitText("Name a jar or a main class.");
    type("Class path", toQString(targetsClasspath()));
    type("Jar or main class", "Idle");
    type("JVM options", "-XX:+NoSuchFlag");
    click("Launch");
    awaitText("Unrecognized VM option 'NoSuchFlag'");

    click("Launch a program");
    EXPECT_EQ(find<QLineEdit>("Jar or main class").text(), "Idle");
    type("JVM options", "");
    click("Light");
    click("Launch");
    click("Output");
    const auto& output = find<QPlainTextEdit>("Program output");
    await("the output", [&] { return output.toPlainText().contains("READY"); });
}

TEST_F(OpeningWindow, OpensDumpsAndListsThemAsRecent) {
    const std::string dump = TargetJvm(21, "Idle").jcmd({"Thread.print"});
    QGuiApplication::clipboard()->setText(toQString(dump));
    click("Paste a thread dump");
    const std::size_t threads = workspace().view()->threads.size();
    EXPECT_GT(threads, 3U);
    click("Start page");
    find("Try the demo");

    const ScratchDirectory scratch;
    const auto path = scratch.path() / "a&b.txt";
    window().open({Opening::Kind::Files, {toQString(path.string())}});
    awaitText("a&b.txt");
    find("Dismiss");
    std::ofstream(path) << dump;
    window().open({Opening::Kind::Files, {toQString(path.string())}});
    workspace();
    restart();
    click("a&&b.txt");
    EXPECT_EQ(workspace().view()->threads.size(), threads);
}

TEST_F(OpeningWindow, OpensADumpThatIsDropped) {
    const ScratchDirectory scratch;
    const auto path = scratch.path() / "dropped #1.txt";
    std::ofstream(path) << TargetJvm(21, "Idle").jcmd({"Thread.print"});
    QMimeData file;
    file.setUrls({QUrl::fromLocalFile(toQString(path.string()))});
    const QPoint middle = window().rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction | Qt::MoveAction, &file, Qt::LeftButton, {});
    QDropEvent drop(middle, Qt::CopyAction | Qt::MoveAction, &file, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window().windowHandle(), &enter);
    QCoreApplication::sendEvent(window().windowHandle(), &drop);
    // A file manager would delete what was moved.
    EXPECT_EQ(drop.dropAction(), Qt::CopyAction);
    EXPECT_GT(workspace().view()->threads.size(), 3U);
}

TEST(DesktopArguments, AreCheckedWithoutADisplay) {
    const std::string program = buildDirectory() / "bin/loomglass";
    const ProcessOptions blind{.environment = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}};
    EXPECT_EQ(run({program, "--help"}, blind).exitCode, 0);
    EXPECT_NE(run({program, "--demo", "12"}, blind).err.find("Give one of"), std::string::npos);
    EXPECT_NE(run({program, "--demo"}, blind).err.find("no display"), std::string::npos);
}

} // namespace
} // namespace loomglass::test
