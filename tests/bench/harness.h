#pragma once

// A benchmark is a `TEST(Suite, Name)` in this directory that prints rows. Arguments of
// `loomglass-bench` select those whose `Suite.Name` contains one of them.

#include "tests/support/target_jvm.h"

namespace loomglass::bench {

/// Seconds, from several runs.
struct Timing {
    std::vector<double> runs;

    double median() const;
    /// "12 ms (11 ms to 15 ms)"
    std::string text() const;
};

using Job = std::function<void()>;

double secondsOf(const Job& job);
Timing measure(int runs, const Job& job);
/// Takes turns, so that a noisy spell hits both alike.
std::pair<Timing, Timing> interleave(int runs, const Job& ours, const Job& peer);

/// Each prints one row of the table. `goal` is in words, such as "40x"; it may be empty.
void compare(const std::string& what, const Timing& ours, const std::string& peerName,
             const Timing& peer, const std::string& goal = "");
void figure(const std::string& what, const std::string& value, const std::string& goal = "");

/// The JDK to measure on: `LOOMGLASS_BENCH_JDK`, or 25.
int jdk();

/// A JVM with this many parked virtual threads of about 30 frames. `Crowd.java` lists the shapes.
test::TargetJvm crowd(int threads, const std::string& shape = "alike",
                      test::JvmOptions options = {});

/// Loads an agent that stores a time and an id at each mount and unmount: the floor for yields.
std::string bareEventsFlag();

/// The CPU time that a process has used so far, and its resident memory.
double cpuSecondsOf(std::int64_t pid);
std::int64_t residentBytesOf(std::int64_t pid);

} // namespace loomglass::bench
