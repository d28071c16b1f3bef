#include "models/ports/yields.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"
#include "tests/support/paths.h"

#include <fmt/core.h>
#include <malloc.h>

#include <fstream>

namespace loomglass::bench {
namespace {

Timing timeJdkDump(const test::TargetJvm& jvm, int runs) {
    const test::ScratchDirectory scratch;
    return measure(runs, [&] {
        jvm.jcmd({"Thread.dump_to_file", "-overwrite", "-format=json", scratch / "dump.json"});
    });
}

void snapshotCommand(const test::TargetJvm& jvm) {
    ASSERT_EQ(test::runCli({"snapshot", jvm.target(), "--top", "10"}).exitCode, 0);
}

struct CensusGoals {
    std::string first;
    std::string loaded;
    std::string refresh;
};

void timeCensus(int threads, const std::string& shape, const CensusGoals& goals = {},
                const test::Arguments& flags = {}) {
    const test::TargetJvm jvm = crowd(threads, shape, {flags});
    const std::string of =
        fmt::format(", {} {}{}", formatCount(threads), shape, flags.empty() ? "" : " " + flags[0]);
    const Timing first = measure(1, [&] { snapshotCommand(jvm); });
    const Timing loaded = measure(5, [&] { snapshotCommand(jvm); });
    const SessionPtr session = jvm.attach();
    test::refresh(session);
    Timing refresh = measure(4, [&] { test::refresh(session); });
    const Timing dump = timeJdkDump(jvm, threads > 200'000 ? 1 : 3);
    std::ranges::copy(measure(3, [&] { test::refresh(session); }).runs,
                      std::back_inserter(refresh.runs));

    compare("`snapshot --top 10` with attach" + of, first, "jcmd", dump, goals.first);
    compare("`snapshot --top 10`, agent loaded" + of, loaded, "jcmd", dump, goals.loaded);
    compare("Refresh" + of, refresh, "jcmd", dump, goals.refresh);
    EXPECT_EQ(session->latest()->census.slowReason, "");
}

TEST(Census, Small) {
    timeCensus(1000, "alike");
    timeCensus(10'000, "alike");
}

TEST(Census, Medium) {
    timeCensus(200'000, "alike", {"20x", "", "40x"});
    timeCensus(200'000, "distinct", {"8x"});
}

TEST(Census, MillionAlike) {
    timeCensus(1'000'000, "alike", {"30x", "60x", "100x"});
}

TEST(Census, MillionDistinct) {
    timeCensus(1'000'000, "distinct", {"15x"});
}

TEST(Census, OtherShapes) {
    for (const char* shape : {"named", "executors", "loners", "churn"}) {
        timeCensus(100'000, shape);
    }
    timeCensus(10'000, "deep");
}

TEST(Census, OtherCollectors) {
    for (const char* collector : {"-XX:+UseParallelGC", "-XX:+UseZGC"}) {
        timeCensus(200'000, "alike", {"20x", "", "40x"}, {collector});
    }
}

TEST(Census, Waiters) {
    const test::TargetJvm plain = crowd(1'000'000);
    const test::TargetJvm waiting = crowd(1'000'000, "waiters");
    const SessionPtr plainSession = plain.attach();
    const SessionPtr waitingSession = waiting.attach();
    const auto [with, without] =
        interleave(9, [&] { test::refresh(waitingSession); }, [&] { test::refresh(plainSession); });
    compare("Refresh, 1,000,000 waiters on 64 semaphores", with, "with no wait facts", without,
            "0.77x");
}

TEST(Census, WhileYieldsAreRecorded) {
    const test::TargetJvm jvm = crowd(1'000'000, "active");
    const SessionPtr session = jvm.attach();
    const auto timeRefresh = [&] {
        measure(2, [&] { test::refresh(session); });
        return secondsOf([&] { test::refresh(session); });
    };
    Timing with;
    Timing without;
    for (int round = 0; round < 7; ++round) {
        without.runs.push_back(timeRefresh());
        auto& yields = *session->port<YieldsPort>();
        YieldsPort::Hold hold = yields.begin({});
        with.runs.push_back(timeRefresh());
        yields.finish(std::move(hold), {});
    }
    compare("Refresh while yields are recorded, 1% of 1,000,000 active", with, "without", without,
            "10x");
}

/// As in a session that has launched it, every thread has posted events.
TEST(Census, AfterALaunch) {
    const test::ScratchDirectory scratch;
    timeCensus(
        200'000, "alike", {"20x", "", "40x"},
        {"-Dlaunched", "-agentpath:" + test::agentPath() + "=full,record=" + scratch / "all.lgr"});
}

TEST(Census, Footprint) {
    constexpr int threads = 1'000'000;
    const test::ScratchDirectory scratch;
    const test::TargetJvm jvm = crowd(
        threads, "alike", {{"-Xlog:safepoint:file=" + scratch / "pauses", "-XX:+AlwaysPreTouch"}});
    const auto allocated = [] {
        return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
    };
    const std::int64_t agentBefore = residentBytesOf(jvm.pid());
    const std::int64_t appBefore = allocated();
    std::ifstream log(scratch / "pauses", std::ios::ate);
    const SessionPtr session = jvm.attach();
    constexpr int censuses = 5;
    measure(censuses, [&] { test::refresh(session); });
    figure("Memory a thread in the target, 1,000,000 alike",
           formatBytes((residentBytesOf(jvm.pid()) - agentBefore) / threads), "64 B");
    figure("Memory a thread in the app", formatBytes((allocated() - appBefore) / threads), "200 B");

    std::vector<Duration> pauses;
    for (std::string line; std::getline(log, line);) {
        if (const auto total = line.find("Total: ");
            total != std::string::npos && line.find("\"G1") == std::string::npos) {
            pauses.emplace_back(std::stoll(line.substr(total + 7)));
        }
    }
    ASSERT_FALSE(pauses.empty());
    figure(
        fmt::format("Pauses of the target, attach and {} censuses", censuses),
        fmt::format("{}, the longest {}", pauses.size(), formatDuration(std::ranges::max(pauses))),
        "5 ms");
}

} // namespace
} // namespace loomglass::bench
