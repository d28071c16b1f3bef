#pragma once

#include "models/store/snapshot.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <functional>

namespace loomglass {

/// It could run, and only lacks a carrier.
inline bool needsCarrier(const Thread& thread) {
    return thread.state == ThreadState::Queued || thread.state == ThreadState::New;
}

/// Who waits for what in one snapshot, which must outlive it. It is built in linear time.
///
///     thread --waits for--> resource --held by--> thread
///     thread --needs--> carrier --occupied by--> thread
class WaitGraph {
public:
    using Threads = std::span<const ThreadIndex>;

    explicit WaitGraph(const Snapshot& snapshot);

    const Snapshot& snapshot() const { return snapshot_; }

    /// Knows the threads that a resource or a carrier names, and no others.
    std::optional<ThreadIndex> indexOf(ThreadId id) const;

    /// They include threads that were woken and have not run since.
    Threads waitersOf(ResourceId resource) const { return waiters_[resource]; }
    /// Its owner and its readers, as far as they are known.
    Threads holdersOf(ResourceId resource) const { return holders_[resource]; }
    /// The resources of this thread that others wait for.
    std::span<const ResourceId> heldBy(ThreadIndex thread) const { return held_[thread]; }
    /// The waiter that has been woken, else the front of the queue, if either is known.
    std::optional<ThreadIndex> nextFor(ResourceId resource) const;

    Threads queued() const { return queued_; }
    /// The virtual threads that are on a carrier.
    Threads mounted() const { return mounted_; }
    /// Null if the thread is not mounted, or if the source does not say on which carrier.
    const Carrier* carrierUnder(ThreadIndex thread) const;
    std::size_t carrierCount() const;

    /// It cannot go on before the holders of its resource do; not so in `Object.wait`, or once
    /// woken.
    bool awaitsHolders(const Thread& thread) const;
    /// The other threads that cannot go on before one of `roots` does, however indirectly.
    std::vector<ThreadIndex> behind(Threads roots) const;
    /// Cycles of threads that pass `stuck`, with no resource in common. In each, a thread waits
    /// for the next one, and the last for the first.
    std::vector<std::vector<ThreadIndex>>
    cycles(const std::function<bool(ThreadIndex)>& stuck) const;

private:
    /// Lists of numbers under dense keys.
    class Lists {
    public:
        struct Entry {
            std::uint32_t key = 0;
            std::uint32_t value = 0;
        };

        Lists() = default;
        Lists(std::size_t keys, std::span<const Entry> entries);

        std::span<const std::uint32_t> operator[](std::size_t key) const {
            return std::span(values_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
        }

    private:
        std::vector<std::uint32_t> starts_;
        std::vector<std::uint32_t> values_;
    };

    void indexNamedThreads();
    void linkHolders();

    const Snapshot& snapshot_;
    boost::unordered_flat_map<ThreadId, std::optional<ThreadIndex>> named_;
    Lists waiters_;
    Lists holders_;
    Lists held_;
    std::vector<ThreadIndex> queued_;
    std::vector<ThreadIndex> mounted_;
};

} // namespace loomglass
