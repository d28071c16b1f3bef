#include "models/analysis/heap_rollup.h"

#include "models/store/figures.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace loomglass {
namespace {

/// Merges the slots for which `whoOf` is equal, and that are in the same place.
template <class Who>
std::vector<SlotHolding> mergeSlots(const Holders& holders, Who whoOf) {
    // Several places in a method's code may be on one line.
    std::map<std::string_view, std::uint32_t> firstWithText;
    std::vector<std::uint32_t> lines;
    lines.reserve(holders.frames.size());
    for (const std::string& frame : holders.frames) {
        lines.push_back(firstWithText.try_emplace(frame, lines.size()).first->second);
    }
    using Key = std::tuple<decltype(whoOf(ThreadId())), std::uint32_t, std::int32_t>;
    std::vector<std::tuple<Key, std::uint32_t, ThreadId>> rows;
    rows.reserve(holders.stacks.size());
    for (const StackHolder& row : holders.stacks) {
        rows.emplace_back(Key(whoOf(row.thread), lines[row.frame], row.slot), row.share,
                          row.thread);
    }
    std::ranges::sort(rows);

    std::vector<SlotHolding> holdings;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto& [key, share, thread] = rows[i];
        const bool isNew = i == 0 || key != std::get<Key>(rows[i - 1]);
        if (isNew) {
            holdings.push_back({std::get<0>(key).first, std::get<1>(key), std::get<2>(key)});
        }
        holdings.back().threads.push_back(thread);
        if (isNew || share != std::get<1>(rows[i - 1])) {
            holdings.back().total.count += holders.shares[share].count;
            holdings.back().total.bytes += holders.shares[share].bytes;
        }
    }
    for (SlotHolding& holding : holdings) {
        std::ranges::sort(holding.threads);
        holding.threads.erase(std::ranges::unique(holding.threads).begin(), holding.threads.end());
    }
    std::ranges::sort(holdings, std::greater(), [](const SlotHolding& holding) {
        return std::tuple(holding.total.bytes, holding.total.count, -holding.threads.front(),
                          ~holding.frame, -holding.slot);
    });
    return holdings;
}

} // namespace

std::vector<SlotHolding> holdingsByThread(const Holders& holders) {
    return mergeSlots(holders,
                      [](ThreadId id) { return std::pair(std::optional<GroupKey>(), id); });
}

std::vector<SlotHolding> holdingsByGroup(const Holders& holders, const Snapshot& snapshot) {
    boost::unordered_flat_map<ThreadId, std::optional<GroupKey>> groups;
    snapshot.forEachThread(
        [&](ThreadIndex, const Thread& thread) { groups[thread.id] = groupKeyOf(thread); });
    return mergeSlots(holders, [&](ThreadId id) { return std::pair(groups[id], ThreadId()); });
}

std::vector<RootHolder> allRoots(const Holders& holders) {
    // A slot that refers to a ThreadLocal's value has that value's share, so it is in both sums.
    RootHolder stacks{.kind = RootKind::Stack};
    for (const HeapShare& share : holders.shares) {
        stacks.count += share.count;
        stacks.bytes += share.bytes;
    }
    std::vector<RootHolder> roots = holders.roots;
    if (stacks.count > 0) {
        roots.push_back(stacks);
    }
    std::ranges::sort(roots, [](const RootHolder& a, const RootHolder& b) {
        return std::tie(b.bytes, a.kind, a.name) < std::tie(a.bytes, b.kind, b.name);
    });
    return roots;
}

std::vector<GroupBytes> bytesByGroup(const ThreadMemory& memory, const Snapshot& snapshot,
                                     std::span<const ThreadIndex> threads) {
    const Grouping grouping = groupThreads(snapshot, threads);
    std::vector<GroupBytes> groups;
    for (const Group& group : grouping.groups) {
        GroupBytes total{group.key};
        for (const ThreadIndex index : grouping.membersOf(group)) {
            if (const ThreadBytes* bytes = memory.find(snapshot.threads[index].id)) {
                ++total.threads;
                total.sum.held += bytes->held;
                total.sum.chunkBytes += bytes->chunkBytes;
                total.sum.localBytes += bytes->localBytes;
            }
        }
        if (total.threads > 0) {
            groups.push_back(total);
        }
    }
    std::ranges::sort(groups, std::greater(), [](const GroupBytes& group) {
        return std::pair(group.sum.weight(), group.group);
    });
    return groups;
}

Duration expectedPause(const Snapshot& snapshot, HeapWork work) {
    using namespace std::chrono_literals;
    using Guess = std::chrono::duration<double, std::nano>;
    if (work == HeapWork::Path) {
        return 2 * expectedPause(snapshot, HeapWork::Holders);
    }
    const HeapFacts facts = snapshot.heap ? *snapshot.heap : HeapFacts();
    const auto count = facts.count(HeapScope::All, work == HeapWork::Collect);
    const HeapPause* before = work == HeapWork::Holders
                                  ? (facts.memory ? &facts.memory->pause : nullptr)
                              : work != HeapWork::Scan && count ? &count->pause
                                                                : nullptr;
    const auto used = static_cast<double>(facts.used);
    if (before != nullptr && before->used > 0) {
        // Much of what the heap has gained is garbage, which only a plain count looks at.
        const double growth = used / static_cast<double>(before->used);
        return std::chrono::duration_cast<Duration>(
            before->length * std::min(growth, work == HeapWork::Count ? 1000.0 : 2.0));
    }
    constexpr std::array nanosecondsPerByte{0.3, 1.5, 0.5, 4.0};
    const Guess stacks =
        work == HeapWork::Holders ? 30us * snapshot.count(ThreadKind::Virtual) : 0us;
    return std::chrono::duration_cast<Duration>(
        5ms + stacks + Guess(used * nanosecondsPerByte[static_cast<std::size_t>(work)]));
}

std::string describeRoot(RootKind kind, std::string_view name) {
    constexpr std::array<std::string_view, rootKindNames.size()> words{
        "stacks",     "ThreadLocal",           "Thread objects",     "static field",
        "class data", "JNI global references", "the JVM's own roots"};
    const std::string_view start = words[static_cast<std::size_t>(kind)];
    return name.empty() ? std::string(start) : fmt::format("{}: {}", start, name);
}

std::string describeSlot(std::int32_t slot) {
    return slot == StackHolder::noSlot ? "native or compiled code" : fmt::format("slot {}", slot);
}

std::vector<std::string> describePath(const RootPath& path) {
    if (path.steps.empty()) {
        return {"No root reaches this object: it is garbage, or only weakly held."};
    }
    std::vector lines{
        path.kind == RootKind::Stack
            ? fmt::format("thread #{}, {} of {}", path.thread, describeSlot(path.slot), path.name)
            : describeRoot(path.kind, path.name)};
    for (const PathStep& step : path.steps) {
        if (step.skipped > 0) {
            lines.push_back(fmt::format("  ... {} more", formatCount(step.skipped)));
        }
        lines.push_back(fmt::format("  {}{}-> {}", step.link, step.link.empty() ? "" : " ",
                                    sourceName(step.className)));
    }
    return lines;
}

std::string describePause(const HeapPause& pause) {
    return pause.length == Duration::zero()
               ? "The JVM did not pause."
               : fmt::format("The JVM paused for {}.", formatDuration(pause.length));
}

} // namespace loomglass
