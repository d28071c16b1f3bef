#pragma once

#include "models/analysis/call_tree.h"
#include "models/items/thread_scope.h"

namespace loomglass {

/// What the Flame page shows. All that is here takes time, and so belongs in a job.
struct Flame {
    View view;
    Weight weight = Weight::Threads;
    CallTreeOptions options;
    /// For a weight in time: how many snapshots it rests on, and from the first to the last.
    std::size_t looks = 1;
    Duration span{};
    CallTree tree;

    /// The view's threads that have a part in this node.
    std::vector<ThreadIndex> threadsIn(CallTree::NodeId node) const;
    /// The largest group in this node, with the node's frame; empty if no thread is there now.
    Selection selectionFor(CallTree::NodeId node) const;
};

/// A weight in time covers the history from `from` up to the scope's snapshot.
Flame buildFlame(const Session& session, const ThreadScope& scope, WallTime from, Weight weight,
                 const CallTreeOptions& options, const Work& work);

} // namespace loomglass
