#pragma once

#include "models/store/ids.h"

#include <array>
#include <memory>
#include <vector>

namespace loomglass {

/// Why a thread left its carrier. `Open`: it had not when recording last looked. `Pinned`, which
/// only samples have: it would have, and could not.
enum class YieldReason : std::uint8_t { Park, TimedPark, Monitor, Wait, Yield, End, Open, Pinned };

inline bool isYield(YieldReason reason) {
    return reason < YieldReason::End;
}

/// One stay of a virtual thread on a carrier, from a mount to the next unmount.
struct [[gnu::packed, gnu::aligned(4)]] Span {
    static constexpr int lengthBits = 48;
    static constexpr int threadBits = 42;

    static Span between(WallTime start, WallTime end, ThreadId thread) {
        Span span;
        span.startNanos = start.time_since_epoch().count();
        span.lengthNanos = (end - start).count();
        span.threadId = thread;
        return span;
    }

    WallTime start() const { return WallTime(Duration(std::int64_t{startNanos})); }
    Duration length() const { return Duration(std::int64_t(lengthNanos)); }
    WallTime end() const { return start() + length(); }
    ThreadId thread() const { return static_cast<ThreadId>(threadId); }

    std::int64_t startNanos = 0;
    std::uint64_t lengthNanos : lengthBits = 0;
    std::uint64_t threadId : threadBits = 0;
    YieldReason reason : 3 = YieldReason::Open;
    /// It is the thread's first.
    bool started : 1 = false;
    /// At some point the thread waited, or tried to yield, and kept the carrier.
    bool pinned : 1 = false;
    /// The thread was mounted before recording began, which is where the span starts.
    bool cut : 1 = false;
};
static_assert(sizeof(Span) == 20);

/// Sums over a run of spans.
struct SpanSums {
    Duration busy{};
    std::int64_t pins = 0;

    void add(const Span& span) {
        busy += span.length();
        pins += span.pinned ? 1 : 0;
    }
};

/// One carrier's spans in the order of time, none overlapping. A copy shares the spans and may be
/// read on any thread while the original grows.
class SpanLane {
public:
    static constexpr std::size_t chunkLength = 2048;
    static constexpr std::size_t strideLength = 16;

    /// Its index has an entry for every `strideLength` spans.
    struct Chunk {
        std::array<Span, chunkLength> spans;
        std::array<WallTime, chunkLength / strideLength> starts;
        std::array<SpanSums, chunkLength / strideLength> sumsBefore;
    };

    explicit SpanLane(ThreadId carrier) : carrier_(carrier) {}

    ThreadId carrier() const { return carrier_; }
    std::size_t size() const { return size_; }
    std::size_t chunkCount() const { return chunks_.size(); }
    const Span& operator[](std::size_t index) const {
        return chunks_[index / chunkLength]->spans[index % chunkLength];
    }

    /// The index of the first span that ends after `time`, or `size`. Takes logarithmic time.
    std::size_t firstEndingAfter(WallTime time) const;
    /// Starts to fetch the spans that `firstEndingAfter(time)` will read.
    void prefetch(WallTime time) const;
    /// Only differences between two of these count. Takes constant time.
    SpanSums sumsBefore(std::size_t index) const;

    /// It must not start before the last one ends.
    void append(const Span& span);
    /// Keeps the first `size`, in a copy that is only read.
    void truncate(std::size_t size);
    /// Gives the end of the last span that went.
    WallTime dropOldestChunk();

private:
    std::size_t strideAt(WallTime time) const;

    ThreadId carrier_;
    std::vector<std::shared_ptr<Chunk>> chunks_;
    std::vector<WallTime> chunkStarts_;
    std::size_t size_ = 0;
    SpanSums sums_;
};

} // namespace loomglass
