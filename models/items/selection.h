#pragma once

#include "models/analysis/groups.h"

namespace loomglass {

/// What the user has picked: nothing, a group or a thread, and perhaps one of its frames.
struct Selection {
    std::optional<GroupKey> group;
    ThreadId thread = 0;
    /// A position in the stack, innermost first.
    std::optional<std::uint32_t> frame;

    bool empty() const { return !group && thread == 0; }
    bool operator==(const Selection&) const = default;
};

/// The threads on show: those of one snapshot that pass the filter.
struct View {
    SnapshotPtr snapshot;
    /// In the snapshot's order.
    std::vector<ThreadIndex> threads;
};

using ViewPtr = std::shared_ptr<const View>;

/// The selection, looked up in a snapshot.
struct Subject {
    /// Null if nothing is selected. If `gone`, this is the last one that was seen to hold it.
    SnapshotPtr snapshot;
    /// The selected thread, or the member of the selected group that is unchanged for longest.
    Thread thread;
    bool isGroup = false;
    /// The threads of the group that pass the filter; 1 for a thread.
    std::uint32_t count = 0;
    /// The snapshot on show does not have it.
    bool gone = false;

    explicit operator bool() const { return snapshot != nullptr; }
};

/// Takes linear time. Gives an empty subject if the view's snapshot does not have the selection.
Subject lookUp(const View& view, const Selection& selection);

} // namespace loomglass
