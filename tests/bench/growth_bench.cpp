#include "models/findings/diagnosis.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"

#include <fmt/core.h>

namespace loomglass::bench {
namespace {

/// Each row has its cost for one unit, which stays level if growth is linear.
void showGrowth(const test::TargetJvm& jvm, int threads, int units, const std::string& unit) {
    const std::int64_t ownBefore = residentBytesOf(getpid());
    const std::int64_t targetBefore = residentBytesOf(jvm.pid());
    const SessionPtr session = jvm.attach();
    SnapshotPtr snapshot;
    const double first = secondsOf([&] { snapshot = test::refresh(session); });
    ASSERT_EQ(snapshot->count(ThreadKind::Virtual), threads);
    const std::int64_t own = residentBytesOf(getpid()) - ownBefore;
    const std::int64_t target = residentBytesOf(jvm.pid()) - targetBefore;
    const Timing refresh = measure(3, [&] { test::refresh(session); });
    const Timing findings = measure(1, [&] { diagnose(snapshot); });
    figure(formatCount(units, unit),
           fmt::format("first census {}, refresh {} ({:.0f} ns each), findings {}; "
                       "the target grew by {}, the app by {}",
                       Timing{{first}}.text(), refresh.text(), refresh.median() * 1e9 / units,
                       findings.text(), formatBytes(target), formatBytes(own)),
           "linear");
}

TEST(Growth, Frames) {
    constexpr int threads = 1000;
    for (const int depth : {100, 1000, 4000, 10'000}) {
        showGrowth(crowd(threads, "deep", {{fmt::format("-Ddepth={}", depth), "-Xss8m"}}), threads,
                   depth, "frame");
    }
}

TEST(Growth, Executors) {
    for (const int executors : {1000, 10'000, 100'000}) {
        showGrowth(crowd(10 * executors, "executors"), 10 * executors, executors, "executor");
    }
}

TEST(Growth, Threads) {
    for (const int threads : {50'000, 500'000, 5'000'000}) {
        showGrowth(crowd(threads, "alike", {{"-Ddepth=6"}}), threads, threads, "thread");
    }
}

} // namespace
} // namespace loomglass::bench
