#pragma once

#include "models/store/snapshot.h"

namespace loomglass {

struct ContainerNode {
    ContainerId container = 0;
    std::uint32_t depth = 0;
    /// Its own threads, in `ContainerTree::members`.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// With those of the containers inside it.
    std::uint32_t total = 0;
};

/// Threads by container. The root container holds only its own threads, beside its children.
struct ContainerTree {
    /// Each is followed by those inside it. Siblings are largest first, and none is empty.
    std::vector<ContainerNode> nodes;
    std::vector<ThreadIndex> members;
};

/// Within a container, threads keep the order that they have in `threads`.
ContainerTree containerTree(const Snapshot& snapshot, std::span<const ThreadIndex> threads);

} // namespace loomglass
