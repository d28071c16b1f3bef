#include "app/session/file_session.h"
#include "models/ports/recording.h"
#include "models/store/yields.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"

#include <gmock/gmock.h>

#include <csignal>

namespace loomglass::test {
namespace {

namespace fs = std::filesystem;

class Recording : public OnEachJdk {
protected:
    SessionPtr opened() const { return openFileSession({path}, {}); }

    void awaitMoments(std::size_t count) const {
        ASSERT_TRUE(waitUntil([&] {
            try {
                return opened()->moments().size() >= count;
            } catch (const std::runtime_error&) {
                return false;
            }
        }));
    }

    std::string agentFlag() const { return "-agentpath:" + agentPath() + "=record=" + path; }

    void expectPrivateAndWhole() const {
        EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        EXPECT_THAT(opened()->warnings(), testing::IsEmpty());
    }

    ScratchDirectory scratch;
    std::string path = scratch / "service.lgr";
};
LOOMGLASS_ON_EACH_JDK(Recording);

TEST_P(Recording, ByTheCommandShowsWhatTheJvmDoes) {
    const TargetJvm jvm(jdk(), "Crowd", {.arguments = {"500", "waiters"}});
    scratch.write("service.lgr", "precious");
    const Outcome refused = runCli({"record", jvm.target(), "-o", path, "--seconds", "0.1"});
    EXPECT_EQ(refused.exitCode, 2);
    EXPECT_EQ(fs::file_size(path), 8U);

    Process recorder({cliPath(), "record", jvm.target(), "-o", path, "--force", "--json"});
    awaitMoments(2);
    recorder.signal(SIGINT);
    const Outcome outcome = recorder.finish();
    EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
    EXPECT_EQ(outcome.json().at("bytes"), fs::file_size(path));
    expectPrivateAndWhole();
    const auto groupsOf = [](const std::string& target) {
        return runCliJson({"snapshot", target, "--filter", "kind:virtual"}).at("groups");
    };
    EXPECT_EQ(groupsOf(path), groupsOf(jvm.target()));
}

TEST_P(Recording, ByTheAppGoesOnWhileNobodyWatchesAndCountsYields) {
    TargetJvm jvm(jdk(), "Yielders", {.agent = Agent::Light});
    const SessionPtr session = jvm.attach();
    refresh(session);
    auto& port = *session->port<RecordingPort>();
    port.start({path}, {});
    session->port<CensusPort>()->setWatching(false);
    awaitMoments(2);
    jvm.send("sleep 20 10");
    jvm.waitFor("DONE");
    EXPECT_EQ(port.stop({}).failure, "");
    expectPrivateAndWhole();

    const SessionPtr file = opened();
    EXPECT_EQ(file->latest()->yields->yields(), session->latest()->yields->yields());
    EXPECT_EQ(file->latest()->yields->starts, 20);
    const SnapshotPtr first = file->at(WallTime(), {});
    EXPECT_EQ(first->yields ? first->yields->mounts : 0, 0);
}

TEST_P(Recording, OfALaunchHasEveryThreadFromTheStart) {
    for (Arguments command : {Arguments{}, Arguments{"sh", "-c", R"("$0" "$@")"}}) {
        command.insert(command.begin(), {"run", "--light", "-o", path, "--force", "--"});
        std::ranges::copy(javaCommand(jdk(), "Yielders"), std::back_inserter(command));
        const Outcome outcome = runCli(command, {.input = "sleep 30 5\n"});
        ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
        expectPrivateAndWhole();
        const SnapshotPtr last = opened()->latest();
        EXPECT_EQ(last->yields->starts, 30);
        EXPECT_EQ(last->yields->count(YieldReason::End), 30);
    }
}

TEST_P(Recording, ThroughJcmdStartsAndStops) {
    const TargetJvm jvm(jdk(), "Crowd", {.arguments = {"300", "alike"}});
    const auto load = [&](const std::string& options) {
        return jvm.jcmd({"JVMTI.agent_load", agentPath(), '"' + options + '"'});
    };
    EXPECT_THAT(load("record=" + path + ",record-limit=1"), testing::HasSubstr("code: 0"));
    awaitMoments(1);
    EXPECT_THAT(load("record=" + path), testing::HasSubstr("code: 105"));
    load("record=off");
    EXPECT_TRUE(waitUntil([&] { return opened()->warnings().empty(); }));
    EXPECT_EQ(opened()->latest()->count(ThreadKind::Virtual), 300U);
}

TEST_P(Recording, OutlivesAKilledJvmAndItsRestart) {
    {
        const TargetJvm jvm(jdk(), "Idle", {{agentFlag()}});
        awaitMoments(1);
        jvm.signal(SIGKILL);
        ASSERT_TRUE(waitUntil([&] { return !jvm.alive(); }));
    }
    const auto size = fs::file_size(path);
    EXPECT_THAT(opened()->warnings(), ElementsAre(testing::HasSubstr("cut short")));

    const Outcome restart = run(javaCommand(jdk(), "Idle", {{agentFlag()}}));
    EXPECT_EQ(restart.exitCode, 0);
    EXPECT_THAT(restart.err, testing::HasSubstr("File exists"));
    EXPECT_EQ(fs::file_size(path), size);
}

/// A limit on the size of files stands for a full disk.
TEST_P(Recording, ThatCannotBeWrittenLeavesTheJvmRunning) {
    Arguments command{"prlimit", "--fsize=60000"};
    std::ranges::copy(javaCommand(jdk(), "Yielders", {{agentFlag(), "-XX:-UsePerfData"}}),
                      std::back_inserter(command));
    Process jvm(command);
    ASSERT_TRUE(waitUntil([&] {
        jvm.send("yield 100 100");
        jvm.waitFor("DONE");
        return fs::file_size(path) == 60'000;
    }));
    jvm.send("yield 100 100");
    jvm.waitFor("DONE");
    EXPECT_EQ(jvm.finish().exitCode, 0);
    EXPECT_THAT(opened()->warnings(), ElementsAre(testing::HasSubstr("cut short")));
}

TEST(RecordingAgent, NeedsOnlyTheCRuntime) {
    std::istringstream libraries(run({"ldd", agentPath()}).out);
    int count = 0;
    for (std::string line; std::getline(libraries, line); ++count) {
        EXPECT_THAT(line, testing::ContainsRegex(R"(vdso|ld-linux|lib[cm]\.so)"));
    }
    EXPECT_GT(count, 0);
}

} // namespace
} // namespace loomglass::test
