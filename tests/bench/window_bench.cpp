#include "tests/bench/harness.h"
#include "tests/support/paths.h"

#include <fmt/core.h>

namespace loomglass::bench {
namespace {

/// The window needs an application object of its own, so it is timed by a program of its own.
void timeWindow(const std::string& title, const test::Arguments& arguments) {
    test::Arguments command{test::buildDirectory() / "tests/bench_window"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const test::Outcome outcome = test::run(command, {.timeout = std::chrono::minutes(5)});
    ASSERT_EQ(outcome.exitCode, 0) << outcome.err;
    fmt::print("\n{}\n{}\n", title, outcome.out);
}

TEST(Window, Small) {
    const test::TargetJvm jvm = crowd(10'000, "named");
    timeWindow("The window, 10,000 named threads", {jvm.target()});
    figure("`jcmd VM.version` on that JVM", measure(5, [&] { jvm.jcmd({"VM.version"}); }).text());
}

TEST(Window, Medium) {
    const test::TargetJvm jvm = crowd(100'000, "distinct");
    timeWindow("The window, 100,000 threads with distinct stacks", {jvm.target()});
}

TEST(Window, Million) {
    const test::TargetJvm jvm = crowd(1'000'000, "named");
    timeWindow("The window, 1,000,000 named threads", {jvm.target()});
}

} // namespace
} // namespace loomglass::bench
