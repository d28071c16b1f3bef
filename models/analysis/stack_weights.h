#pragma once

#include "models/analysis/thread_choice.h"
#include "models/ports/session.h"

namespace loomglass {

enum class Weight : std::uint8_t { Threads, TimeWaiting, TimeRunning, TimePinned };

struct StackWeight {
    StackId stack = 0;
    bool cut = false;
    /// Threads, or microseconds summed over threads.
    std::int64_t weight = 0;
};

/// Whether a thread's time counts towards `weight`. A carrier's is that of the thread on it.
bool countsTowards(const Thread& thread, Weight weight);

std::vector<StackWeight> weighByThreads(const Snapshot& snapshot,
                                        std::span<const ThreadIndex> threads);

/// An estimate: what each look found stands for the time since the look before it. `looks` are of
/// one source, oldest first, and the last one's symbols cover all stacks.
std::vector<StackWeight> weighByTime(std::span<const SnapshotPtr> looks, const ThreadChoice& choice,
                                     Weight weight, const Work& work);

/// At most `most` distinct snapshots from `from` on, evenly spread, of which `last` is the last.
std::vector<SnapshotPtr> looksUpTo(const Session& session, WallTime from, SnapshotPtr last,
                                   std::size_t most, const Work& work);

} // namespace loomglass
