#pragma once

#include "models/store/symbols.h"
#include "models/store/target_info.h"
#include "models/store/thread.h"
#include "models/store/waits.h"

namespace loomglass {

struct HeapFacts;
struct Traces;
struct Yields;

/// An executor, a thread pool or a structured scope.
struct Container {
    TextId name = 0;
    ContainerId parent = 0;
    /// The thread that opened a structured scope; 0 for other containers.
    ThreadId owner = 0;
};

/// How the agent came by a snapshot.
struct CensusInfo {
    Duration wallTime{};
    /// The agent's use of one core since the census before, from 0 to 1.
    double cpuShare = 0;
    /// Why stacks come from JVMTI and not from the chunk walker; empty on the fast path.
    std::string slowReason;
    /// Virtual threads that the JVM counts but does not list (`jdk.trackAllThreads=false`).
    std::uint64_t unlisted = 0;
    /// Stacks that the walker has compared with JVMTI's so far.
    std::uint64_t selfChecks = 0;
    /// Virtual threads of this census whose stacks JVMTI gave: mounted ones, and any others that
    /// the walker could not read.
    std::uint64_t throughJvmti = 0;
    /// Virtual threads whose stacks needed no reading, since they had not been mounted.
    std::uint64_t rested = 0;
    std::uint32_t maxDepth = 0;
};

/// All that is known about a JVM at one moment. It never changes once it is published.
struct Snapshot {
    TargetInfo target;
    CensusInfo census;
    WallTime time;
    Tick now = 0;

    Symbols symbols;
    /// Has gaps, whose id is 0: see `forEachThread`.
    Column<Thread> threads;
    Column<Container> containers;
    /// Entries that no thread waits on are left over and mean nothing.
    Column<Resource> resources;
    Column<std::string_view> texts;
    Arena textMemory;
    std::vector<Carrier> carriers;
    std::optional<Scheduler> scheduler;

    std::array<std::uint32_t, kindNames.size()> kindCounts{};
    /// Of virtual threads.
    StateCounts stateCounts{};

    /// Each is null until the source has given such facts.
    std::shared_ptr<const Yields> yields;
    std::shared_ptr<const Traces> traces;
    std::shared_ptr<const HeapFacts> heap;

    Duration age(Tick then) const { return static_cast<Tick>(now - then) * tickLength; }
    std::string_view nameOf(const Thread& thread) const { return texts[thread.name]; }
    std::uint32_t count(ThreadKind kind) const {
        return kindCounts[static_cast<std::size_t>(kind)];
    }

    /// Takes time in proportion to the number of threads.
    std::optional<ThreadIndex> find(ThreadId id) const;
    /// The carrier that a virtual thread is on, or null.
    const Carrier* carrierOf(const Thread& thread) const;

    template <class Visit>
    void forEachThread(Visit&& visit) const {
        for (ThreadIndex index = 0; index < threads.size(); ++index) {
            if (const Thread& thread = threads[index]; thread.id != 0) {
                visit(index, thread);
            }
        }
    }
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace loomglass
