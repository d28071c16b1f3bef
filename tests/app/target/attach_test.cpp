#include "agent/protocol/rendezvous.h"
#include "app/target/attach.h"
#include "app/target/local_process.h"
#include "app/target/local_targets.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"

#include <gmock/gmock.h>

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <csignal>
#include <future>

namespace loomglass::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The one line with which the CLI turns a process down.
std::string refusalOf(std::int64_t pid, const std::string& cli = cliPath(),
                      const ProcessOptions& options = {}) {
    const Outcome outcome = run({cli, "snapshot", std::to_string(pid)}, options);
    EXPECT_EQ(outcome.exitCode, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    return outcome.err;
}

/// It still runs, ends as it would have, and has printed no thread dump.
void expectUnharmed(Process& idle) {
    EXPECT_TRUE(idle.alive());
    const Outcome outcome = idle.finish();
    EXPECT_EQ(outcome.exitCode, 0);
    EXPECT_EQ(outcome.out, "READY\n");
}

void expectSeesMain(std::int64_t pid) {
    const auto snapshot =
        runCliJson({"snapshot", std::to_string(pid), "--filter", "frame:Idle.main"});
    EXPECT_EQ(snapshot.at("counts").at("platform"), 1);
    EXPECT_EQ(snapshot.at("target").at("pid"), pid);
}

JvmProcess listed(std::int64_t pid) {
    const auto jvms = LocalTargets().runningJvms();
    const auto found = std::ranges::find(jvms, pid, &JvmProcess::pid);
    return found == jvms.end() ? JvmProcess() : *found;
}

TEST(BadPid, Gone) {
    Process ended({"true"});
    ended.finish();
    EXPECT_THAT(refusalOf(ended.pid()), HasSubstr("There is no process"));
    EXPECT_THAT(refusalOf(99'999'999), HasSubstr("There is no process"));
}

TEST(BadPid, NoJvm) {
    Process shell({"sh", "-c", "echo READY; exec cat"});
    shell.waitFor("READY");
    EXPECT_THAT(refusalOf(shell.pid()), HasSubstr("is not a JVM"));
    EXPECT_EQ(listed(shell.pid()).pid, 0);
    expectUnharmed(shell);
}

TEST(BadPid, HasTheLibraryButRunsNoJvm) {
    const std::string libjvm = jdkHome(25) / "lib/server/libjvm.so";
    Process shell({"sh", "-c", "echo READY; read -r line; exit 0"},
                  {.environment = {"LD_PRELOAD=" + libjvm}});
    shell.waitFor("READY");
    EXPECT_THAT(refusalOf(shell.pid()), HasSubstr("does not answer the signal"));
    expectUnharmed(shell);
}

TEST(BadPid, NotHotSpot) {
    // OpenJ9 is told by the name of its library, and any library can bear that name.
    const ScratchDirectory scratch;
    fs::copy_file(jdkHome(25) / "lib/libsyslookup.so", scratch / "libj9vm29.so");
    TargetJvm jvm(25, "Idle",
                  {.process = {.environment = {"LD_PRELOAD=" + scratch / "libj9vm29.so"}}});
    EXPECT_THAT(refusalOf(jvm.pid()), HasSubstr("on a HotSpot JDK"));
    expectUnharmed(jvm);
}

TEST(BadPid, Jdk17) {
    const char* home = std::getenv("LOOMGLASS_JDK17");
    if (!home || *home == 0) {
        GTEST_SKIP() << "Set LOOMGLASS_JDK17 to the home of a JDK 17.";
    }
    const std::string java = jdkHome(17) / "bin/java";
    const std::string source = testsDirectory() / "targets/Idle.java";
    Process jvm({java, "-XX:-UsePerfData", source});
    jvm.waitFor("READY");
    EXPECT_THAT(refusalOf(jvm.pid()), testing::ContainsRegex("runs JDK 17.*JDK 21 or later"));
    EXPECT_THAT(listed(jvm.pid()).refusal, HasSubstr("JDK 21 or later"));
    expectUnharmed(jvm);

    const Outcome launch = runCli({"run", "--", java, source});
    EXPECT_EQ(launch.exitCode, 2);
    EXPECT_THAT(launch.err, testing::ContainsRegex("is JDK 17.*JDK 21 or later"));
}

TEST(BadPid, Stopped) {
    TargetJvm jvm(25, "Idle");
    jvm.signal(SIGSTOP);
    ASSERT_TRUE(waitUntil([&] { return LocalProcess::open(jvm.pid())->status().state == 'T'; }));
    EXPECT_THAT(refusalOf(jvm.pid()), HasSubstr("kill -CONT"));
    jvm.signal(SIGCONT);
    expectUnharmed(jvm);
}

using Attach = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Attach);

TEST_P(Attach, RefusesWhenAttachIsOffHoweverThatWasSaid) {
    const ScratchDirectory scratch;
    const std::string off = "-XX:+DisableAttachMechanism";
    const std::string noCounters = "-XX:-UsePerfData";
    for (const JvmOptions& options : std::vector<JvmOptions>{
             {.flags = {off, noCounters}},
             {.flags = {"@" + scratch.write("arguments", "# Locked down\n" + off), noCounters}},
             {.flags = {noCounters}, .process = {.environment = {"JAVA_TOOL_OPTIONS=" + off}}},
             {.flags = {"-XX:Flags=" + scratch.write("flags", off.substr(4)), noCounters}},
             {.flags = {"@" + scratch.write("gone", off)}},
             {.flags = {off, "-Xrs"}}}) {
        TargetJvm jvm(jdk(), "Idle", options);
        if (options.flags[0].ends_with("/gone")) {
            // Now only the JVM's counters tell.
            fs::remove(scratch / "gone");
        }
        EXPECT_THAT(refusalOf(jvm.pid()), HasSubstr("without " + off));
        EXPECT_THAT(listed(jvm.pid()).refusal, HasSubstr("without " + off));
        expectUnharmed(jvm);
    }
}

TEST_P(Attach, RefusesWhenDynamicAgentsAreOff) {
    const ScratchDirectory scratch;
    const std::string off = "-XX:-EnableDynamicAgentLoading";
    // Loomglass reads the first; the second is gone by then, so the JVM has to tell it.
    for (const std::string& flag :
         Arguments{"@" + scratch.write("kept", off), "@" + scratch.write("gone", off)}) {
        TargetJvm jvm(jdk(), "Idle", {.flags = {flag}});
        if (flag.ends_with("/gone")) {
            fs::remove(scratch / "gone");
        }
        EXPECT_THAT(refusalOf(jvm.pid()), HasSubstr("-XX:+EnableDynamicAgentLoading"));
        expectUnharmed(jvm);
    }
}

TEST_P(Attach, NeedsNoAttachWhenTheAgentIsThere) {
    TargetJvm jvm(jdk(), "Idle", {.flags = {"-XX:+DisableAttachMechanism"}, .agent = Agent::Light});
    EXPECT_EQ(listed(jvm.pid()).refusal, "");
    expectSeesMain(jvm.pid());
    expectUnharmed(jvm);
}

TEST_P(Attach, SendsNoSignalUnderXrs) {
    TargetJvm jvm(jdk(), "Idle", {.flags = {"-Xrs"}});
    const std::string socket = "/tmp/.java_pid" + jvm.target();
    ASSERT_TRUE(waitUntil([&] { return fs::exists(socket); }));
    fs::rename(socket, socket + ".away");
    EXPECT_THAT(refusalOf(jvm.pid()), HasSubstr("-Xrs"));
    fs::rename(socket + ".away", socket);
    expectSeesMain(jvm.pid());
    expectUnharmed(jvm);
}

TEST_P(Attach, ManyAtOnceWhileTheJvmStarts) {
    TargetJvm jvm(jdk(), "Idle", {.flags = {"-XX:-UsePerfData"}, .ready = ""});
    ASSERT_TRUE(waitUntil([&] { return LocalProcess::open(jvm.pid())->status().name == "java"; }));
    std::vector<std::future<bool>> clients(6);
    for (auto& client : clients) {
        client = std::async(std::launch::async, [&] { return bool(attachToJvm(jvm.pid(), {})); });
    }
    for (auto& client : clients) {
        EXPECT_TRUE(client.get());
    }
    const JvmProcess entry = listed(jvm.pid());
    EXPECT_EQ(entry.name, "Idle");
    EXPECT_THAT(entry.javaVersion, testing::StartsWith(std::to_string(jdk())));
    EXPECT_FALSE(fs::exists("/tmp/.attach_pid" + jvm.target()));
    expectUnharmed(jvm);
}

TEST(AttachSocket, OfAnotherProcessIsRefusedAndALeftoverIsNot) {
    TargetJvm jvm(25, "Idle");
    {
        const protocol::UniqueFd impostor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
        sockaddr_un address{.sun_family = AF_UNIX};
        ("/tmp/.java_pid" + jvm.target()).copy(address.sun_path, sizeof address.sun_path - 1);
        ASSERT_EQ(::bind(impostor.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
        ASSERT_EQ(::listen(impostor.get(), 1), 0);
        EXPECT_THAT(refusalOf(jvm.pid()), HasSubstr("Another process"));
    }
    expectSeesMain(jvm.pid());
    expectUnharmed(jvm);
}

/// A JVM with a `/tmp` of its own, from which the agent's library is hidden.
class Container : public testing::TestWithParam<Arguments> {};
INSTANTIATE_TEST_SUITE_P(Namespaces, Container,
                         testing::Values(Arguments{"--mount"}, Arguments{"--pid", "--mount-proc"},
                                         Arguments{"--pid", "--mount-proc", "--map-user=4242",
                                                   "--map-group=4242", "--keep-caps"}));

TEST_P(Container, GetsACopyOfTheAgent) {
    Arguments unshare{"unshare", "--fork", "--kill-child"};
    if (::geteuid() != 0) {
        unshare.emplace_back("--map-root-user");
    }
    unshare.insert(unshare.end(), GetParam().begin(), GetParam().end());
    const auto inside = [&](const Arguments& command) {
        Arguments whole = unshare;
        whole.insert(whole.end(), command.begin(), command.end());
        return whole;
    };
    if (const Outcome trial = run(inside({"mount", "-t", "tmpfs", "none", "/tmp"}));
        trial.exitCode != 0) {
        GTEST_SKIP() << "This machine allows no such namespaces: " << trial.err;
    }

    constexpr auto script =
        R"(exec 3<"$1" && mount -t tmpfs none "$2" && mount -t tmpfs none /tmp &&
        cd / && cat <&3 >/tmp/targets.jar && exec "$3" -cp /tmp/targets.jar Idle)";
    Process container(inside({"sh", "-c", script, "sh", buildDirectory() / "tests/targets.jar",
                              fs::path(agentPath()).parent_path(), jdkHome(25) / "bin/java"}));
    container.waitFor("READY");
    std::int64_t pid = 0;
    for (const JvmProcess& jvm : LocalTargets().runningJvms()) {
        pid = ::getpgid(static_cast<pid_t>(jvm.pid)) == container.pid() ? jvm.pid : pid;
    }
    const std::string root = "/proc/" + std::to_string(pid) + "/root";
    ASSERT_TRUE(fs::exists(root + "/tmp/targets.jar"));
    ASSERT_FALSE(fs::exists(root + agentPath()));

    expectSeesMain(pid);
    expectSeesMain(pid);
    for (const auto& entry : fs::recursive_directory_iterator(root + "/tmp")) {
        EXPECT_NE(entry.path().extension(), ".so");
    }
    expectUnharmed(container);
}

/// Has a JDK and a CLI that any user can run. The users need no account.
class OtherUser : public testing::Test {
protected:
    void SetUp() override {
        if (::geteuid() != 0) {
            GTEST_SKIP() << "Only root can start processes as other users.";
        }
        fs::permissions(shared.path(), fs::perms(0755));
        constexpr auto script = R"(mkdir jdk private && chmod 700 private && cp "$2" "$3" . &&
            for part in bin conf lib release; do
                cp -RLl "$1/$part" jdk || cp -RL --remove-destination "$1/$part" jdk
            done)";
        run({"sh", "-c", script, "sh", jdkHome(25), cliPath(),
             buildDirectory() / "tests/targets.jar"},
            {.directory = shared.path()});
        jvm.emplace(
            Arguments{shared / "jdk/bin/java", "-XX:-UsePerfData", "-cp", "targets.jar", "Idle"},
            ProcessOptions{.directory = shared.path(), .user = owner});
        jvm->waitFor("READY");
    }
    void TearDown() override { fs::remove_all(agentDirectory); }

    const uid_t owner = 50'000 + ::getpid() % 5'000 * 2;
    const uid_t stranger = owner + 1;
    const fs::path agentDirectory = protocol::agentDirectory(owner);
    ScratchDirectory shared;
    std::optional<Process> jvm;
};

TEST_F(OtherUser, OnlyRootAttachesAndNobodyElseGetsIn) {
    // From here, the JVM's user cannot read the library.
    const fs::path tree = shared / "private";
    fs::create_directories(tree / "bin");
    fs::copy(cliPath(), tree / "bin");
    fs::copy(buildDirectory() / "lib", tree / "lib", fs::copy_options::recursive);
    const Outcome asRoot =
        run({tree / "bin/loomglass-cli", "snapshot", std::to_string(jvm->pid())});
    EXPECT_THAT(asRoot.out, HasSubstr("Idle.main")) << asRoot.err;

    struct stat facts{};
    ASSERT_EQ(::stat(agentDirectory.c_str(), &facts), 0);
    EXPECT_EQ(facts.st_uid, owner);
    EXPECT_EQ(facts.st_mode & 0777, 0700);
    EXPECT_THAT(refusalOf(jvm->pid(), shared / "loomglass-cli", {.user = stranger}),
                HasSubstr("as that user or as root"));
    EXPECT_THAT(run({shared / "loomglass-cli", "list"}, {.user = stranger}).out,
                HasSubstr("belongs to user " + std::to_string(owner)));
    EXPECT_EQ(
        run({shared / "loomglass-cli", "snapshot", std::to_string(jvm->pid())}, {.user = owner})
            .exitCode,
        0);
    expectUnharmed(*jvm);
}

TEST_F(OtherUser, WhatIsPlantedInTmpSteersNothing) {
    const std::string pid = std::to_string(jvm->pid());
    const std::string guarded = shared / "private";
    const auto refusesAfter = [&](uid_t planter, Arguments command, const fs::path& place) {
        command.push_back(place);
        ASSERT_EQ(run(command, {.user = planter}).exitCode, 0);
        EXPECT_THAT(refusalOf(jvm->pid()), HasSubstr("is not private to user")) << place;
        EXPECT_TRUE(fs::is_empty(guarded)) << place;
        fs::remove(place);
    };
    refusesAfter(owner, {"ln", "-s", guarded}, agentDirectory);
    refusesAfter(owner, {"mkdir", "-m", "777"}, agentDirectory);
    refusesAfter(stranger, {"mkdir", "-m", "700"}, agentDirectory);
    refusesAfter(owner, {"ln", "-s", guarded + "/made"}, "/tmp/.attach_pid" + pid);
    refusesAfter(stranger, {"touch"}, "/tmp/.attach_pid" + pid);
    refusesAfter(owner, {"ln", "-s", guarded + "/socket"}, "/tmp/.java_pid" + pid);

    EXPECT_TRUE(attachToJvm(jvm->pid(), {}));
    EXPECT_EQ(::geteuid(), 0);
    expectUnharmed(*jvm);
}

} // namespace
} // namespace loomglass::test
