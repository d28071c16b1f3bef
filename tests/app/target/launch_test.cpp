#include "app/target/java_command.h"
#include "app/target/local_process.h"
#include "app/target/local_targets.h"
#include "app/target/perf_data.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"

#include <gmock/gmock.h>

#include <csignal>
#include <random>

namespace loomglass::test {
namespace {

using testing::HasSubstr;

/// Runs `script` with the command of a JVM as its arguments, and its input as descriptor 3.
Arguments wrappedIn(const std::string& script, Arguments command) {
    command.insert(command.begin(), {"sh", "-c", "exec 3<&0; " + script, "sh"});
    return command;
}

LaunchSpec quietly(Arguments command) {
    return {.command = std::move(command), .output = [](std::string_view) {}};
}

std::string launchFailure(const LaunchSpec& spec, const Work& work = {}) {
    try {
        LocalTargets().launch(spec, work);
    } catch (const std::exception& error) {
        return error.what();
    }
    return "It was launched.";
}

using Launch = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Launch);

TEST_P(Launch, RelaysOutputAndEndsTheProgramWithTheSession) {
    std::atomic<bool> ready = false;
    SessionPtr session = LocalTargets().launch(
        {.command = javaCommand(jdk(), "Idle"),
         .output = [&](std::string_view text) { ready = ready || text.starts_with("READY"); }},
        {});
    const TargetInfo target = refresh(session)->target;
    EXPECT_EQ(target.source, SourceKind::Launched);
    EXPECT_TRUE(target.fullMode);
    EXPECT_FALSE(target.eliminatesAllocations);
    EXPECT_TRUE(waitUntil([&] { return ready.load(); }));

    ASSERT_TRUE(LocalProcess::open(target.pid));
    session.reset();
    EXPECT_TRUE(waitUntil([&] { return !LocalProcess::open(target.pid); }));
}

TEST_P(Launch, FailureShowsTheJvmsOwnError) {
    EXPECT_THAT(launchFailure(quietly(javaCommand(jdk(), "Idle", {.flags = {"-XX:+Nonsense"}}))),
                HasSubstr("Unrecognized VM option 'Nonsense'"));
    EXPECT_THAT(launchFailure(quietly(javaCommand(jdk(), "Missing"))),
                HasSubstr("Could not find or load main class Missing"));
}

TEST(Launcher, SaysWhatItCannotStart) {
    EXPECT_THAT(launchFailure(quietly({"/no/such/java"})), HasSubstr("Cannot start /no/such/java"));
    EXPECT_THAT(launchFailure({.command = {"true"}, .directory = "/no/such"}),
                HasSubstr("no directory /no/such"));
    EXPECT_THAT(launchFailure(quietly({"sh", "-c", "echo BUILD FAILURE; exit 3"})),
                testing::ContainsRegex("exit code 3.*\nBUILD FAILURE"));

    const std::stop_source cancel;
    cancel.request_stop();
    EXPECT_EQ(launchFailure(quietly({"sleep", "600"}), {cancel.get_token()}), "Cancelled.");
}

TEST(Launcher, FindsTheProgramBehindAScriptAndABuildTool) {
    const ScratchDirectory scratch;
    // Idle under the name of Gradle's wrapper, which runs for as long as the program does.
    std::filesystem::copy(buildDirectory() / "tests/targets.jar", scratch / "gradle-wrapper.jar");
    const std::string manifest = scratch.write("manifest", "Main-Class: Idle\n");
    ASSERT_EQ(
        run({jdkHome(25) / "bin/jar", "ufm", scratch / "gradle-wrapper.jar", manifest}).exitCode,
        0);
    LaunchSpec spec = quietly(wrappedIn(
        R"("$1" -version; "$1" -jar gradle-wrapper.jar | { read -r ready; setsid -w "$@" <&3; })",
        javaCommand(25, "Idle")));
    spec.directory = scratch.path();
    spec.light = true;

    SessionPtr session = LocalTargets().launch(spec, {});
    const TargetInfo target = refresh(session)->target;
    EXPECT_EQ(target.name, "Idle");
    EXPECT_FALSE(target.fullMode);
    session.reset();
    EXPECT_TRUE(waitUntil([&] { return !LocalProcess::open(target.pid); }));
}

TEST(Launcher, ProgramThatKeepsWritingOutlivesAKilledLoomglass) {
    const ScratchDirectory scratch;
    // Far more output than any pipe holds, from a writer that a broken pipe would end.
    LaunchSpec spec = quietly(wrappedIn(R"("$@" <&3 & until [ -e go ]; do sleep 0.02; done
        head -c 5000000 /dev/zero && kill $! && touch survived)",
                                        javaCommand(25, "Idle")));
    spec.directory = scratch.path();
    EXPECT_EXIT(
        {
            const SessionPtr session = LocalTargets().launch(spec, {});
            ::raise(SIGKILL);
        },
        testing::KilledBySignal(SIGKILL), "");
    scratch.write("go", "");
    EXPECT_TRUE(waitUntil([&] { return std::filesystem::exists(scratch / "survived"); }));
}

TEST(JavaCommandLine, FindsTheMainClassBehindOptionsAndFiles) {
    const auto parse = [](const Arguments& words) {
        return JavaCommand::parse(words, [](const std::string& path) {
            return path == "self" ? "@self" : "# Not.Main\n-cp 'a b.jar' -XX:+A \"-Dx=1 2\"";
        });
    };
    const JavaCommand command = parse({"@file", "-XX:-A", "shop.Main", "-XX:+A"});
    EXPECT_EQ(command.main, "shop.Main");
    EXPECT_EQ(command.options, (Arguments{"-XX:+A", "-Dx=1 2", "-XX:-A"}));
    EXPECT_TRUE(command.sets("-A"));
    EXPECT_FALSE(command.sets("+A"));
    EXPECT_EQ(parse({"-p", "mods", "-m", "shop/shop.Main"}).main, "shop/shop.Main");
    EXPECT_EQ(parse({"-jar", "-Xmx1g", "app.jar", "x"}).main, "app.jar");
    EXPECT_EQ(parse({"-version"}).main, "");
    EXPECT_EQ(parse({"@self"}).main, "@self");
}

TEST(PerfData, DamageGivesNoMoreThanTheFileHolds) {
    TargetJvm jvm(21, "Idle");
    const auto process = LocalProcess::open(jvm.pid());
    const std::string maps = process->readEntry("maps");
    const auto start = maps.find("/tmp/hsperfdata_");
    const std::string file = process->readFile(maps.substr(start, maps.find('\n', start) - start));
    ASSERT_EQ(perfDataText(file, "sun.rt.javaCommand"), "Idle");

    std::mt19937 random(1);
    for (int round = 0; round < 500; ++round) {
        std::string damaged = file.substr(0, random() % file.size() + 1);
        for (int i = 0; i < 20; ++i) {
            damaged[random() % damaged.size()] = static_cast<char>(random());
        }
        ASSERT_NE(damaged.find(perfDataText(damaged, "sun.rt.javaCommand")), std::string::npos);
    }
}

} // namespace
} // namespace loomglass::test
