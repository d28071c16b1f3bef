#include "models/items/outline.h"

#include "models/analysis/container_tree.h"

#include <algorithm>
#include <bitset>

namespace loomglass {
namespace {

std::uint64_t groupRowId(GroupKey key) {
    return std::uint64_t{key.stack} << 8U | static_cast<std::uint8_t>(key.state);
}

void gatherGroups(Arrangement& arrangement, const ThreadOrder& order) {
    Grouping grouping = groupThreads(*arrangement.view->snapshot, arrangement.members);
    if (!order.groupsBySize) {
        // Members are laid out group by group, in the order in which the groups were first met.
        std::ranges::sort(grouping.groups, {}, &Group::first);
    } else if (!order.descending) {
        std::ranges::reverse(grouping.groups);
    }
    arrangement.members = std::move(grouping.members);
    arrangement.branches.reserve(grouping.groups.size());
    for (const Group& group : grouping.groups) {
        arrangement.branches.push_back(
            {groupRowId(group.key), group.first, group.count, group.count});
    }
}

void gatherContainers(Arrangement& arrangement) {
    const Snapshot& snapshot = *arrangement.view->snapshot;
    ContainerTree tree = containerTree(snapshot, arrangement.members);
    arrangement.members = std::move(tree.members);
    for (const ContainerNode& node : tree.nodes) {
        const Container& container = snapshot.containers[node.container];
        const std::uint64_t id =
            std::hash<std::string_view>()(snapshot.texts[container.name]) + container.owner;
        arrangement.branches.push_back(
            {id, node.first, node.count, node.total, node.depth, node.container});
    }
}

void summariseBranch(Branch& branch, const Arrangement& arrangement) {
    const Snapshot& snapshot = *arrangement.view->snapshot;
    branch.since = snapshot.now;
    for (std::uint32_t i = 0; i < branch.count; ++i) {
        const Thread& thread = snapshot.threads[arrangement.members[branch.first + i]];
        if (snapshot.age(thread.since) > snapshot.age(branch.since)) {
            branch.since = thread.since;
        }
        branch.kind =
            i == 0 || branch.kind == thread.kind ? std::optional(thread.kind) : std::nullopt;
    }
}

std::uint16_t rowDepth(std::size_t depth) {
    return static_cast<std::uint16_t>(std::min<std::size_t>(depth, UINT16_MAX));
}

/// Each letter that is typed into the filter narrows the list, which then needs no sorting.
std::optional<std::vector<ThreadIndex>> narrowedList(const Arrangement* earlier, const View& view) {
    if (earlier == nullptr || earlier->mode != OutlineMode::List ||
        earlier->view->snapshot != view.snapshot) {
        return std::nullopt;
    }
    std::vector<bool> wanted(view.snapshot->threads.size());
    for (const ThreadIndex index : view.threads) {
        wanted[index] = true;
    }
    std::vector<ThreadIndex> kept = earlier->members;
    std::erase_if(kept, [&](ThreadIndex index) { return !wanted[index]; });
    return kept.size() == view.threads.size() ? std::optional(std::move(kept)) : std::nullopt;
}

} // namespace

Arrangement arrange(const ViewPtr& view, OutlineMode mode, const ThreadOrder& order,
                    const Arrangement* earlier, const Work& work) {
    auto narrowed = narrowedList(earlier, *view);
    Arrangement arrangement{view, mode};
    arrangement.members = narrowed ? std::move(*narrowed)
                                   : sortThreads(*view->snapshot, view->threads, order.keys,
                                                 order.descending && !order.groupsBySize);
    work.advance(0.6);
    if (mode == OutlineMode::Groups) {
        gatherGroups(arrangement, order);
    } else if (mode == OutlineMode::Containers) {
        gatherContainers(arrangement);
    }
    for (Branch& branch : arrangement.branches) {
        summariseBranch(branch, arrangement);
    }
    return arrangement;
}

RowKey rowKeyOf(const Selection& selection) {
    return selection.group ? RowKey{groupRowId(*selection.group), true}
                           : RowKey{static_cast<std::uint64_t>(selection.thread), false};
}

Outline layOut(std::shared_ptr<const Arrangement> arrangement,
               const std::set<std::uint64_t>& opened) {
    Outline outline{std::move(arrangement)};
    const std::vector<Branch>& branches = outline.arrangement->branches;
    const std::span members(outline.arrangement->members);
    const auto addThreads = [&](std::span<const ThreadIndex> threads, std::size_t depth) {
        for (const ThreadIndex index : threads) {
            const auto id = static_cast<std::uint64_t>(outline.snapshot().threads[index].id);
            outline.rows.push_back({id, index, rowDepth(depth)});
        }
    };
    // A branch's threads follow the branches inside it, which they would otherwise bury.
    std::vector<const Branch*> path;
    const auto leaveTo = [&](std::size_t depth) {
        for (; path.size() > depth; path.pop_back()) {
            addThreads(members.subspan(path.back()->first, path.back()->count), path.size());
        }
    };
    for (std::uint32_t index = 0; index < branches.size(); ++index) {
        const Branch& branch = branches[index];
        leaveTo(branch.depth);
        if (path.size() == branch.depth) {
            const bool open = opened.contains(branch.id);
            outline.rows.push_back({branch.id, index, rowDepth(branch.depth), true, open});
            if (open) {
                path.push_back(&branch);
            }
        }
    }
    leaveTo(0);
    if (outline.arrangement->mode == OutlineMode::List) {
        outline.rows.reserve(members.size());
        addThreads(members, 0);
    }
    return outline;
}

std::vector<int> Outline::find(std::span<const RowKey> keys) const {
    const auto slotOf = [](std::uint64_t id) { return id * 0x9e3779b97f4a7c15 >> 48U; };
    std::bitset<1U << 16U> wanted;
    for (const RowKey& key : keys) {
        wanted[slotOf(key.id)] = true;
    }
    std::vector<int> positions(keys.size(), -1);
    std::size_t missing = keys.size();
    for (std::size_t row = 0; row < rows.size() && missing > 0; ++row) {
        for (std::size_t i = 0; wanted[slotOf(rows[row].id)] && i < keys.size(); ++i) {
            if (positions[i] < 0 && keys[i] == rows[row].key()) {
                positions[i] = static_cast<int>(row);
                --missing;
            }
        }
    }
    return positions;
}

} // namespace loomglass
