#pragma once

#include "models/store/snapshot.h"

namespace loomglass {

/// Names the same group in every snapshot of one store.
struct GroupKey {
    StackId stack = 0;
    ThreadState state = ThreadState::Unknown;

    auto operator<=>(const GroupKey&) const = default;
};

inline GroupKey groupKeyOf(const Thread& thread) {
    return {thread.stack, thread.state};
}

struct Group {
    GroupKey key;
    std::uint32_t count = 0;
    /// Where its threads start in `Grouping::members`.
    std::uint32_t first = 0;
};

/// Threads by stack and state.
struct Grouping {
    /// Largest first.
    std::vector<Group> groups;
    std::vector<ThreadIndex> members;

    std::span<const ThreadIndex> membersOf(const Group& group) const {
        return std::span(members).subspan(group.first, group.count);
    }
};

/// Takes linear time. Within a group, threads keep the order that they have in `threads`.
Grouping groupThreads(const Snapshot& snapshot, std::span<const ThreadIndex> threads);

} // namespace loomglass
