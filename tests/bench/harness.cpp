#include "tests/bench/harness.h"

#include "models/store/figures.h"
#include "tests/support/paths.h"

#include <fmt/core.h>

#include <fstream>

namespace loomglass::bench {
namespace {

std::string secondsText(double seconds) {
    return formatDuration(Duration(static_cast<std::int64_t>(seconds * 1e9)));
}

} // namespace

double Timing::median() const {
    std::vector<double> sorted = runs;
    std::ranges::sort(sorted);
    return sorted.at(sorted.size() / 2);
}

std::string Timing::text() const {
    const auto [least, most] = std::ranges::minmax(runs);
    return runs.size() == 1 ? secondsText(least)
                            : fmt::format("{} ({} to {})", secondsText(median()),
                                          secondsText(least), secondsText(most));
}

double secondsOf(const Job& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Timing measure(int runs, const Job& job) {
    return interleave(runs, job, [] {}).first;
}

std::pair<Timing, Timing> interleave(int runs, const Job& ours, const Job& peer) {
    std::pair<Timing, Timing> timings;
    for (int run = 0; run < runs; ++run) {
        timings.first.runs.push_back(secondsOf(ours));
        timings.second.runs.push_back(secondsOf(peer));
    }
    return timings;
}

void figure(const std::string& what, const std::string& value, const std::string& goal) {
    fmt::print("| {} | {} | {} |\n", what, value, goal);
    std::fflush(stdout);
}

void compare(const std::string& what, const Timing& ours, const std::string& peerName,
             const Timing& peer, const std::string& goal) {
    figure(what,
           fmt::format("{}; {} {}: **{:.3g}x**", ours.text(), peerName, peer.text(),
                       peer.median() / ours.median()),
           goal);
}

int jdk() {
    const char* chosen = std::getenv("LOOMGLASS_BENCH_JDK");
    return chosen != nullptr ? std::stoi(chosen) : 25;
}

test::TargetJvm crowd(int threads, const std::string& shape, test::JvmOptions options) {
    options.flags.insert(options.flags.begin(),
                         {"-Xms2g", "-Xmx12g", "-XX:+EnableDynamicAgentLoading"});
    options.arguments = {std::to_string(threads), shape};
    options.process.timeout = std::chrono::minutes(10);
    return {jdk(), "Crowd", options};
}

std::string bareEventsFlag() {
    return "-agentpath:" + (test::buildDirectory() / "tests/libbare_events.so").string();
}

double cpuSecondsOf(std::int64_t pid) {
    clockid_t clock{};
    timespec time{};
    clock_getcpuclockid(static_cast<pid_t>(pid), &clock);
    protocol::checked(clock_gettime(clock, &time), "reading a process's CPU time");
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

std::int64_t residentBytesOf(std::int64_t pid) {
    std::int64_t pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid)) >> pages >> pages;
    return pages * getpagesize();
}

} // namespace loomglass::bench

int main(int argc, char** argv) {
    GTEST_FLAG_SET(brief, true);
    testing::InitGoogleTest(&argc, argv);
    std::string filter;
    for (const char* word : std::span(argv + 1, argv + argc)) {
        filter += fmt::format("*{}*:", word);
    }
    GTEST_FLAG_SET(filter, filter.empty() ? "*" : filter);
    fmt::print("| JDK {} | Median (range) | Goal |\n|---|---|---|\n", loomglass::bench::jdk());
    return RUN_ALL_TESTS();
}
