#include "models/store/figures.h"
#include "tests/agent/heap/heap_target.h"
#include "tests/bench/harness.h"

#include <fmt/core.h>

#include <sstream>

namespace loomglass::bench {
namespace {

const test::Arguments heapBenchFlags{"-Xlog:safepoint:stderr", "-Xmx3g"};

/// The seconds that the JVM's own log has for the safepoints of heap walks during `job`.
double walkPauseOf(const test::TargetJvm& jvm, const Job& job) {
    const std::size_t before = jvm.err().size();
    job();
    // The line of the last pause has been written by the time another command is answered.
    jvm.jcmd({"VM.uptime"});
    std::istringstream log(jvm.err().substr(before));
    double seconds = 0;
    for (std::string line; std::getline(log, line);) {
        if (line.find("Heap") != std::string::npos) {
            seconds += std::stod(line.substr(line.rfind("Total: ") + 7)) / 1e9;
        }
    }
    return seconds;
}

void comparePauses(const test::TargetJvm& jvm, int runs, const std::string& what, const Job& ours,
                   const std::string& peerName, const Job& peer, const std::string& goal) {
    Timing ourPauses;
    Timing peerPauses;
    for (int run = 0; run < runs; ++run) {
        ourPauses.runs.push_back(walkPauseOf(jvm, ours));
        peerPauses.runs.push_back(walkPauseOf(jvm, peer));
    }
    figure(what,
           fmt::format("{}, {:.2f}x {}'s {}", ourPauses.text(),
                       ourPauses.median() / peerPauses.median(), peerName, peerPauses.text()),
           goal);
}

void timeHeapPauses(int objects, int runs) {
    test::TargetJvm jvm(jdk(), "HeapSubject", {heapBenchFlags});
    obey(jvm, fmt::format("index {}", objects));
    obey(jvm, "motes 100000");
    obey(jvm, "gc");
    const test::HeapClient heap(jvm);
    const std::string of = fmt::format(", {} objects", formatCount(objects));

    comparePauses(
        jvm, 2 * runs + 1, "Pause of a histogram" + of, [&] { heap->count({}, {}); },
        "GC.class_histogram -all", [&] { jvm.jcmd({"GC.class_histogram", "-all"}); }, "1.1x");
    comparePauses(
        jvm, runs, "Pause of a holders walk" + of,
        [&] { heap->findHolders({"HeapSubject$Item"}, {}); }, "an empty FollowReferences",
        [&] { askOracle(jvm, "follow"); }, "1.3x");

    const std::vector thread{heap->findHolders({}, {}).memory.locals.at(0).threads.at(0)};
    Timing own;
    for (int run = 0; run < runs; ++run) {
        own.runs.push_back(walkPauseOf(jvm, [&] { heap->tagThreads("own", thread, {}); }));
        heap->removeTagSet("own", {});
    }
    figure("Pause to tag a thread's 2,000 objects" + of, own.text(), "the same at any size");

    figure("Pause to tag 100,000 instances" + of,
           formatDuration(heap->tagInstances("motes", {"HeapSubject$Mote"}, {}).pause.length));
    comparePauses(
        jvm, runs, "Pause of a count of tagged and untagged objects" + of,
        [&] { heap->count({.scope = HeapScope::Untagged}, {}); }, "an empty IterateThroughHeap",
        [&] { askOracle(jvm, "iterate"); }, "1.3x");
    figure("Pause of a tagged count and of a set's live counts" + of,
           fmt::format("{} s", walkPauseOf(jvm,
                                           [&] {
                                               heap->count({.scope = HeapScope::Tagged}, {});
                                               heap->tagSets({});
                                           })),
           "none");
}

TEST(Heap, OneMillion) {
    timeHeapPauses(1'000'000, 5);
}

TEST(Heap, TenMillion) {
    timeHeapPauses(10'000'000, 3);
}

TEST(Heap, ParkedThreads) {
    const test::TargetJvm jvm = crowd(50'000, "alike", {heapBenchFlags});
    const test::HeapClient heap(jvm);
    comparePauses(
        jvm, 3, "Pause of a holders walk, 50,000 parked threads",
        [&] { heap->findHolders({"java.lang.String"}, {}); }, "an empty FollowReferences",
        [&] { askOracle(jvm, "follow"); }, "1.3x");
}

TEST(Heap, MemoryOfTags) {
    test::TargetJvm jvm(jdk(), "HeapSubject");
    obey(jvm, "motes 1000000");
    const test::HeapClient heap(jvm);
    const std::int64_t before = residentBytesOf(jvm.pid());
    const Timing timing =
        measure(1, [&] { heap->tagInstances("motes", {"HeapSubject$Mote"}, {}); });
    figure("Tagging 1,000,000 objects",
           fmt::format("{}, paused for {}, {} more resident", timing.text(),
                       formatDuration(heap->tagSets({}).at(0).pause.length),
                       formatBytes(residentBytesOf(jvm.pid()) - before)));
}

} // namespace
} // namespace loomglass::bench
