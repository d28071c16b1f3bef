#pragma once

#include "models/analysis/wait_graph.h"

namespace loomglass {

struct ContendedResource {
    ResourceId resource = 0;
    std::uint32_t waiters = 0;
    /// The waiter that has shown no progress for longest.
    ThreadIndex oldest = 0;
};

/// The locks that any of `threads` wait for, and whatever else several of them wait for, apart
/// from pools with idle workers. At most `limit`, with the most waiters first.
std::vector<ContendedResource>
contendedResources(const WaitGraph& graph, std::span<const ThreadIndex> threads, std::size_t limit);

/// The waiters for a resource, after the chain of threads that they depend on.
std::vector<ThreadIndex> threadsAround(const WaitGraph& graph, ResourceId resource);

/// An edge of the wait graph in words, such as "Held by" and a thread.
struct WaitLink {
    std::string_view role;
    std::string text;
    /// Where it leads; may be empty.
    std::vector<ThreadId> threads;
};

std::vector<WaitLink> linksOf(const WaitGraph& graph, ThreadIndex thread);

} // namespace loomglass
