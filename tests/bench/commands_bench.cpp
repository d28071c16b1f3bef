#include "models/store/figures.h"
#include "tests/bench/harness.h"

#include <boost/algorithm/string/join.hpp>
#include <fmt/core.h>

namespace loomglass::bench {
namespace {

/// Whole commands, with the agent loaded. Each has the time that it is told to watch for taken off.
void timeCommands(int threads) {
    const test::TargetJvm jvm = crowd(threads, "named");
    const test::ScratchDirectory scratch;
    jvm.attach();
    const std::string out = scratch / "out";
    const auto time = [&](test::Arguments words, double watch = 0) {
        const std::string title = boost::join(words, " ");
        words.insert(words.begin() + 1, jvm.target());
        if (words[0] == "export" || words[0] == "record") {
            words.insert(words.end(), {"--force", "-o", out});
        }
        if (watch > 0) {
            words.insert(words.end(), {"--seconds", fmt::format("{}", watch)});
        }
        Timing timing = measure(3, [&] { EXPECT_EQ(test::runCli(words).exitCode, 0) << title; });
        std::ranges::for_each(timing.runs, [&](double& run) { run -= watch; });
        figure(fmt::format("`{}`, {} named", title, formatCount(threads)), timing.text());
    };
    time({"snapshot", "--top", "10"});
    time({"snapshot", "--threads", "--json"});
    time({"diagnose"}, 2);
    time({"yields"}, 0.5);
    time({"trace", "request-handler-42"}, 0.5);
    time({"locals", "request-handler-42"});
    time({"heap"});
    time({"record"}, 0.5);
    time({"diff"}, 0.5);
    time({"export", "--format", "folded"});
    time({"export", "--format", "html"}, 2);
    time({"export", "--format", "jdk-json"});
    figure("The floor: `jcmd VM.version`", measure(3, [&] { jvm.jcmd({"VM.version"}); }).text());
}

TEST(Commands, Thousand) {
    timeCommands(1000);
}

TEST(Commands, HundredThousand) {
    timeCommands(100'000);
}

TEST(Commands, Million) {
    timeCommands(1'000'000);
}

} // namespace
} // namespace loomglass::bench
