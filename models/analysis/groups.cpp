#include "models/analysis/groups.h"

#include <utility>

namespace loomglass {

Grouping groupThreads(const Snapshot& snapshot, std::span<const ThreadIndex> threads) {
    // Stack ids are dense and a stack occurs in few states, so a short chain per stack beats a map.
    constexpr std::uint32_t none = ~0U;
    std::vector<std::uint32_t> firstOfStack(snapshot.symbols.stackCount(), none);
    std::vector<std::uint32_t> nextOfGroup;
    std::vector<std::uint32_t> groupOf(threads.size());
    std::vector<Group> groups;
    for (std::size_t i = 0; i < threads.size(); ++i) {
        const GroupKey key = groupKeyOf(snapshot.threads[threads[i]]);
        std::uint32_t group = firstOfStack[key.stack];
        while (group != none && groups[group].key != key) {
            group = nextOfGroup[group];
        }
        if (group == none) {
            group = static_cast<std::uint32_t>(groups.size());
            groups.push_back({key});
            nextOfGroup.push_back(std::exchange(firstOfStack[key.stack], group));
        }
        ++groups[group].count;
        groupOf[i] = group;
    }

    std::vector<std::uint32_t> cursor;
    cursor.reserve(groups.size());
    std::uint32_t placed = 0;
    for (Group& group : groups) {
        cursor.push_back(group.first = placed);
        placed += group.count;
    }
    std::vector<ThreadIndex> members(threads.size());
    for (std::size_t i = 0; i < threads.size(); ++i) {
        members[cursor[groupOf[i]]++] = threads[i];
    }

    std::ranges::sort(groups, [](const Group& a, const Group& b) {
        return a.count != b.count ? a.count > b.count : a.key < b.key;
    });
    return {std::move(groups), std::move(members)};
}

} // namespace loomglass
