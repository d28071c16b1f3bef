#include "models/items/text.h"
#include "models/ports/recording.h"
#include "tests/support/target_jvm.h"
#include "tests/ui/support/window_driver.h"

#include <csignal>

namespace loomglass::test {
namespace {

class RecordingWindow : public testing::Test, public WindowDriver {};

TEST_F(RecordingWindow, RecordsUntilTheJvmEndsAndOpensTheFile) {
    const ScratchDirectory scratch;
    const TargetJvm jvm(25, "Crowd", {.arguments = {"200", "alike"}});
    window().open({Opening::Kind::Attach, {toQString(jvm.target())}});
    click("Record");
    answerFileDialog(scratch / "crowd.lgr");
    await("a second of it",
          [&] { return workspace().session()->port<RecordingPort>()->status().bytes > 1000; });
    jvm.signal(SIGTERM);
    awaitText("Recorded");

    restart();
    window().open({Opening::Kind::Files, {toQString(scratch / "crowd.lgr")}});
    awaitText("· recording");
    EXPECT_EQ(workspace().snapshot()->count(ThreadKind::Virtual), 200U);
    EXPECT_TRUE(workspace().session()->warnings().empty());
}

} // namespace
} // namespace loomglass::test
