#include "models/analysis/container_tree.h"

#include <algorithm>
#include <utility>

namespace loomglass {
namespace {

/// Adds each node's total to its parent's, leaves first. Gives each node's parent, or 0 for one
/// at the top. A dump can name a circle of parents, whose members all go to the top.
std::vector<ContainerId> sumContainers(const Snapshot& snapshot, std::span<ContainerNode> nodes) {
    std::vector<std::uint32_t> childrenLeft(nodes.size());
    for (ContainerId id = 1; id < nodes.size(); ++id) {
        ++childrenLeft[snapshot.containers[id].parent];
    }
    std::vector<ContainerId> parents(nodes.size());
    for (ContainerId start = 1; start < nodes.size(); ++start) {
        for (ContainerId id = start; id != 0 && childrenLeft[id] == 0; id = parents[id]) {
            childrenLeft[id] = ~0U;
            parents[id] = snapshot.containers[id].parent;
            if (parents[id] != 0) {
                nodes[parents[id]].total += nodes[id].total;
                --childrenLeft[parents[id]];
            }
        }
    }
    return parents;
}

} // namespace

ContainerTree containerTree(const Snapshot& snapshot, std::span<const ThreadIndex> threads) {
    std::vector<ContainerNode> nodes(snapshot.containers.size());
    for (const ThreadIndex index : threads) {
        ++nodes[snapshot.threads[index].container].total;
    }
    std::uint32_t placed = 0;
    for (ContainerId id = 0; id < nodes.size(); ++id) {
        nodes[id].container = id;
        nodes[id].first = std::exchange(placed, placed + nodes[id].total);
    }
    ContainerTree tree{{}, std::vector<ThreadIndex>(threads.size())};
    for (const ThreadIndex index : threads) {
        ContainerNode& node = nodes[snapshot.threads[index].container];
        tree.members[node.first + node.count++] = index;
    }

    const std::vector<ContainerId> parents = sumContainers(snapshot, nodes);
    std::vector<ContainerId> byParent;
    for (const ContainerNode& node : nodes) {
        if (node.total > 0) {
            byParent.push_back(node.container);
        }
    }
    // Smallest first, since they are taken from the back.
    std::ranges::sort(byParent, {}, [&](ContainerId id) {
        return std::tuple(parents[id], nodes[id].total, ~id);
    });
    std::vector<ContainerId> pending;
    const auto pushChildren = [&](ContainerId parent, std::uint32_t depth) {
        for (const ContainerId child : std::ranges::equal_range(
                 byParent, parent, {}, [&](ContainerId id) { return parents[id]; })) {
            nodes[child].depth = depth;
            pending.push_back(child);
        }
    };
    for (pushChildren(0, 0); !pending.empty();) {
        const ContainerNode& node = tree.nodes.emplace_back(nodes[pending.back()]);
        pending.pop_back();
        if (node.container != 0) {
            pushChildren(node.container, node.depth + 1);
        }
    }
    return tree;
}

} // namespace loomglass
