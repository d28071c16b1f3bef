#include "app/target/local_process.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"

#include <gmock/gmock.h>

#include <csignal>

namespace loomglass::test {
namespace {

Arguments underCliRun(Arguments command) {
    command.insert(command.begin(), {cliPath(), "run", "--"});
    return command;
}

std::int64_t announcedPid(const Process& cli) {
    constexpr std::string_view mark = "the JVM is pid ";
    EXPECT_TRUE(waitUntil([&] { return cli.err().find(mark) != std::string::npos; }));
    return std::stoll(cli.err().substr(cli.err().find(mark) + mark.size()));
}

TEST(CommandLine, MistakesGiveAMessageAndExitCode2) {
    for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
             {{}, "Usage:"},
             {{"snapsot"}, "snapsot"},
             {{"snapshot"}, "TARGET is required"},
             {{"snapshot", "/no/such/file", "--top", "-1"}, "not a number above 0"},
             {{"snapshot", "/no/such/file", "--filter", "state:bored"}, "bored"},
             {{"snapshot", "/no/such/\x1b"}, "/no/such/\\u001b"},
             {{"run", "--", "/no/such/java"}, "Cannot start"}}) {
        const Outcome outcome = runCli(arguments);
        EXPECT_EQ(outcome.exitCode, 2) << message;
        EXPECT_EQ(outcome.out, "") << message;
        EXPECT_THAT(outcome.err, testing::HasSubstr(message));
    }
}

TEST(CommandLine, RunPassesOnArgumentsExitCodeAndSignals) {
    const Outcome script = run(underCliRun({"sh", "-c", R"(printf '%s|' "$@"; exit 7)", "sh", "a b",
                                            "", "[x,y]", "--json", "--", "list"}));
    EXPECT_EQ(script.exitCode, 7);
    EXPECT_EQ(script.out, "a b||[x,y]|--json|--|list|");

    Process cli(underCliRun(javaCommand(21, "Idle")));
    cli.waitFor("READY");
    const std::int64_t jvm = announcedPid(cli);
    cli.signal(SIGTERM);
    ASSERT_TRUE(waitUntil([&] { return !cli.alive(); }));
    EXPECT_EQ(cli.finish().exitCode, 128 + SIGTERM);
    EXPECT_FALSE(LocalProcess::open(jvm));
}

TEST(CommandLine, TheJvmOutlivesAKilledRun) {
    Process cli(underCliRun(javaCommand(25, "Idle", {.flags = {"-XX:+DisableAttachMechanism"}})));
    cli.waitFor("READY");
    const std::string jvm = std::to_string(announcedPid(cli));
    cli.signal(SIGKILL);
    ASSERT_TRUE(waitUntil([&] { return !cli.alive(); }));
    EXPECT_THAT(runCli({"snapshot", jvm}).out, testing::HasSubstr("at Idle.main(Idle.java:"));
}

using Installed = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Installed);

TEST_P(Installed, AMovedTreeAttachesToItsDemo) {
    const ScratchDirectory scratch;
    const Outcome install =
        run({"cmake", "--install", buildDirectory(), "--prefix", scratch / "first"});
    ASSERT_EQ(install.exitCode, 0) << install.err;
    const std::filesystem::path tree = scratch / "moved here";
    std::filesystem::rename(scratch / "first", tree);
    const std::string cli = tree / "bin/loomglass-cli";
    EXPECT_THAT(run({cli, "agent-path"}).out, testing::StartsWith(tree / "lib/loomglass"));
    EXPECT_THAT(run({"cat", tree / "share/man/man1/loomglass-cli.1"}).out,
                testing::HasSubstr(".SS snapshot"));
    constexpr auto complete = R"(. share/bash-completion/completions/loomglass-cli
        COMP_WORDS=("$0" snapshot --to) COMP_CWORD=2; _loomglass_cli "$0" --to; echo "${COMPREPLY[*]}")";
    EXPECT_EQ(run({"bash", "-c", complete, cli}, {.directory = tree}).out, "--top\n");

    Process demo(
        {jdkHome(jdk()) / "bin/java", "-Xmx384m", "-jar", tree / "lib/loomglass/shop-service.jar"});
    const std::string pid = demo.waitFor("The shop is open, in process ");
    const auto virtualThreads = [&](const std::string& filter) {
        const auto snapshot = run({cli, "snapshot", pid, "--json", "--filter", filter}).json();
        return snapshot.at("counts").at("virtual").as_int64();
    };
    EXPECT_GT(virtualThreads(""), 9'800);
    EXPECT_TRUE(waitUntil([&] { return virtualThreads("state:pinned frame:TaxTable") == 1; }));
    EXPECT_TRUE(
        waitUntil([&] { return virtualThreads("state:lock frame:Warehouse.transfer") == 2; }));
    EXPECT_TRUE(waitUntil([&] { return virtualThreads("frame:ConnectionPool.borrow") > 1'000; }));
    EXPECT_TRUE(waitUntil([&] { return virtualThreads("state:io frame:refund") > 100; }));
}

} // namespace
} // namespace loomglass::test
