#include "app/session/file_session.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"
#include "tests/support/made_up_stream.h"
#include "tests/support/paths.h"

#include <fmt/core.h>

#include <thread>

namespace loomglass::bench {
namespace {

void sizeUpRecording(const std::string& shape) {
    constexpr int threads = 1'000'000;
    const test::ScratchDirectory scratch;
    const test::TargetJvm jvm = crowd(threads, shape);
    const std::string path = scratch / "crowd.lgr";
    ASSERT_EQ(test::runCli({"record", jvm.target(), "-o", path, "--seconds", "5"}).exitCode, 0);
    const Timing open = measure(3, [&] {
        EXPECT_EQ(openFileSession({path}, {})->latest()->count(ThreadKind::Virtual), threads);
    });
    test::run({test::jdkHome(jdk()) / "bin/jcmd", jvm.target(), "Thread.dump_to_file",
               "-format=json", scratch / "dump.json"},
              {.timeout = std::chrono::minutes(10)});
    const auto ours = std::filesystem::file_size(path);
    const auto dump = std::filesystem::file_size(scratch / "dump.json");
    figure("A recording of 1,000,000 " + shape + " for 5 s",
           fmt::format("{}, {}x less than the dump's {}", formatBytes(ours),
                       formatCount(dump / ours), formatBytes(dump)),
           "100x");
    figure("The same: open it", open.text());
}

TEST(Recording, MillionNamed) {
    sizeUpRecording("named");
}

TEST(Recording, MillionDistinct) {
    sizeUpRecording("distinct");
}

/// The first moment is opened as a file of its own, so that the peer has no hour to read.
void timeSeeks(std::uint32_t threads, std::uint32_t moves) {
    constexpr int censuses = 7200;
    const test::ScratchDirectory scratch;
    test::MadeUpStream(threads, moves).record(scratch / "first.lgr", 1);
    test::MadeUpStream(threads, moves).record(scratch / "hour.lgr", censuses);
    SessionPtr hour;
    const Timing open = measure(1, [&] { hour = openFileSession({scratch / "hour.lgr"}, {}); });

    std::minstd_rand random;
    const auto [seek, twice] = interleave(
        101,
        [&] {
            const WallTime time = test::MadeUpStream::timeOf(random() % censuses);
            EXPECT_EQ(hour->at(time, {})->time, time);
        },
        [&] { measure(2, [&] { openFileSession({scratch / "first.lgr"}, {}); }); });
    const std::string what = fmt::format("a made-up hour of {} threads, {} moving",
                                         formatCount(threads), formatCount(moves));
    compare("Seek in " + what, seek, "its first moment, twice", twice, "1x");
    figure("The same: open all " + formatBytes(std::filesystem::file_size(scratch / "hour.lgr")),
           open.text());
}

TEST(Recording, Seek) {
    timeSeeks(10'000, 1000);
    timeSeeks(200'000, 2000);
}

TEST(Recording, Exit) {
    const test::ScratchDirectory scratch;
    Timing plain;
    Timing recording;
    for (int run = 0; run < 10; ++run) {
        const std::string options = run % 2 == 0 ? "" : "=record=" + scratch / "%p.lgr";
        test::TargetJvm jvm =
            crowd(10'000, "active", {{"-agentpath:" + test::agentPath() + options}});
        std::this_thread::sleep_for(std::chrono::milliseconds(700));
        (options.empty() ? plain : recording).runs.push_back(secondsOf([&] { jvm.finish(); }));
    }
    compare("Exit of a JVM that records itself", recording, "one that does not", plain);
}

} // namespace
} // namespace loomglass::bench
