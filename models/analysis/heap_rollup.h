#pragma once

#include "models/analysis/groups.h"
#include "models/store/holders.h"

namespace loomglass {

/// One slot of one frame, in one thread or in the threads of one group.
struct SlotHolding {
    /// None for threads that the snapshot does not have.
    std::optional<GroupKey> group;
    /// A position in `Holders::frames`.
    std::uint32_t frame = 0;
    std::int32_t slot = 0;
    /// In rising order.
    std::vector<ThreadId> threads;
    /// An object that several of the threads refer to counts once.
    HeapShare total;
};

/// Both give the most objects first.
std::vector<SlotHolding> holdingsByThread(const Holders& holders);
std::vector<SlotHolding> holdingsByGroup(const Holders& holders, const Snapshot& snapshot);

/// The roots, with one that sums up all stacks if they hold anything. Most bytes come first.
std::vector<RootHolder> allRoots(const Holders& holders);

struct GroupBytes {
    GroupKey group;
    std::uint32_t threads = 0;
    /// Its `thread` is 0.
    ThreadBytes sum;
};

/// For those of `threads` that the walk met, most bytes first.
std::vector<GroupBytes> bytesByGroup(const ThreadMemory& memory, const Snapshot& snapshot,
                                     std::span<const ThreadIndex> threads);

enum class HeapWork : std::uint8_t {
    Count,
    /// A count of reachable objects.
    Collect,
    /// One look at each object, as for tagging a class.
    Scan,
    /// A walk from the roots.
    Holders,
    /// The same with a tag on each object, which on average ends half way.
    Path
};

/// A rough guess, from the heap's use and what such work has taken in this JVM before.
Duration expectedPause(const Snapshot& snapshot, HeapWork work);

/// "static field: shop.Catalog.CACHE", "JNI global references"
std::string describeRoot(RootKind kind, std::string_view name);
/// "slot 3", or "native or compiled code"
std::string describeSlot(std::int32_t slot);
/// A line for the root and one for each step.
std::vector<std::string> describePath(const RootPath& path);
/// "The JVM paused for 12 ms."
std::string describePause(const HeapPause& pause);

} // namespace loomglass
