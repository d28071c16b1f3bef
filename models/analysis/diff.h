#pragma once

#include "models/analysis/groups.h"
#include "models/analysis/thread_choice.h"

namespace loomglass {

enum class Change : std::uint8_t { Came, Grew, Shrank, Went };
inline constexpr std::array<std::string_view, 4> changeNames{"came", "grew", "shrank", "went"};

inline std::string_view nameOf(Change change) {
    return changeNames[static_cast<std::size_t>(change)];
}

/// A group whose size differs between two snapshots.
struct GroupChange {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    /// In the later snapshot, unless the group went: see `Diff::homeOf`.
    GroupKey key;

    std::int64_t growth() const { return std::int64_t{after} - before; }
    Change change() const;
};

/// How two snapshots differ. They may be of different sources, and of different processes.
struct Diff {
    SnapshotPtr before;
    SnapshotPtr after;
    /// Of the chosen threads.
    std::size_t threadsBefore = 0;
    std::size_t threadsAfter = 0;
    /// The largest change first.
    std::vector<GroupChange> changes;

    /// Otherwise thread ids say nothing, and what follows is empty.
    bool sameProcess = false;
    /// Threads of `after` that had the same stack and state before.
    Grouping unmoved;

    const Snapshot& homeOf(const GroupChange& change) const {
        return change.after == 0 ? *before : *after;
    }
    /// A sentence or two on the whole.
    std::string summary() const;
    /// Why the two may differ through their sources alone; empty if they are alike.
    std::string caveat() const;
};

/// With `oneSource`, both are moments of one session, and a thread that is known to have moved and
/// come back in between is not listed as unmoved. Takes linear time.
Diff diffSnapshots(SnapshotPtr before, SnapshotPtr after, const ThreadChoice& choice,
                   bool oneSource);

} // namespace loomglass
