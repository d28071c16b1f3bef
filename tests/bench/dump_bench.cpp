#include "app/session/file_session.h"
#include "models/analysis/flame_layout.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"
#include "tests/support/paths.h"

#include <malloc.h>
#include <unistd.h>

#include <fstream>

namespace loomglass::bench {
namespace {

/// The most by which this process's resident memory grows during `job`.
std::int64_t peakGrowthOf(const Job& job) {
    ::malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5; // Resets the high-water mark.
    const std::int64_t before = residentBytesOf(::getpid());
    job();
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    std::int64_t kilobytes = 0;
    status >> kilobytes;
    return kilobytes * 1024 - before;
}

TEST(Dump, MillionThreads) {
    constexpr int threads = 1'000'000;
    const test::ProcessOptions patient{.timeout = std::chrono::minutes(10)};
    const test::ScratchDirectory scratch;
    const std::string path = scratch / "dump.json";
    {
        const test::TargetJvm jvm = crowd(threads, "named");
        test::run({test::jdkHome(jdk()) / "bin/jcmd", jvm.target(), "Thread.dump_to_file",
                   "-format=json", path},
                  patient);
    }

    const std::int64_t peak = peakGrowthOf([&] {
        EXPECT_EQ(openFileSession({path}, {})->latest()->count(ThreadKind::Virtual), threads);
    });
    const Timing ours =
        measure(3, [&] { EXPECT_EQ(test::runCli({"snapshot", path, "--top", "1"}).exitCode, 0); });
    const Timing jq =
        measure(1, [&] { EXPECT_EQ(test::run({"jq", "empty", path}, patient).exitCode, 0); });
    compare("Open a JSON dump of 1,000,000 threads, " +
                formatBytes(std::filesystem::file_size(path)),
            ours, "jq empty", jq, "5x");
    figure("Memory to open it, at the peak", formatBytes(peak), "500 MB");
}

TEST(Flame, MillionThreads) {
    for (const std::string shape : {"alike", "distinct"}) {
        const SnapshotPtr snapshot = test::refresh(crowd(1'000'000, shape).attach());
        const std::vector<ThreadIndex> threads = Filter().select(*snapshot);
        std::optional<CallTree> tree;
        const Timing build = measure(3, [&] {
            tree.emplace(snapshot->symbols, weighByThreads(*snapshot, threads), CallTreeOptions{});
        });
        const Timing layout = measure(
            9, [&] { EXPECT_FALSE(layOutFlame(*tree, CallTree::root, 1600, 1.5).empty()); });
        figure("Flame graph of 1,000,000 " + shape + ": build, off the GUI thread", build.text());
        figure("The same: layout, on the GUI thread", layout.text());
    }
}

} // namespace
} // namespace loomglass::bench
