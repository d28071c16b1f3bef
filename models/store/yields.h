#pragma once

#include "models/store/yield_log.h"

#include <algorithm>

namespace loomglass {

/// What one virtual thread did from `Yields::totalsFrom` to the snapshot's census.
struct ThreadTotals {
    ThreadId thread = 0;
    std::uint32_t mounts = 0;
    /// `first` is its start.
    bool started = false;
    /// Its first mount that was recorded.
    WallTime first = WallTime::max();
    Duration running{};
    /// Off a carrier, from `first` on.
    Duration waiting{};
};

struct OpenSpan {
    ThreadId carrier = 0;
    Span span;
};

/// What is known about mounts and yields at one moment.
struct Yields {
    /// The first and last moment of recording. It may have been off in between.
    WallTime from;
    WallTime until;
    /// For how long it was on, and since when without a gap.
    Duration recorded{};
    WallTime unbrokenFrom;
    /// When it was last switched on, or first read.
    WallTime switchedOn;
    bool recording = false;

    /// These count exactly the spans that arrived.
    std::int64_t mounts = 0;
    std::int64_t starts = 0;
    std::int64_t pinnedMounts = 0;
    std::array<std::int64_t, 8> byReason{};
    /// Spans that did not arrive, because a reader was too slow.
    std::int64_t dropped = 0;

    /// What is mounted at `until`.
    std::vector<OpenSpan> open;
    /// Read it up to `until`. Never null.
    std::shared_ptr<const YieldLog> log;
    /// By id, for the threads of the snapshot that have been mounted. Never null.
    std::shared_ptr<const std::vector<ThreadTotals>> totals;
    WallTime totalsFrom;

    std::int64_t count(YieldReason reason) const {
        return byReason[static_cast<std::size_t>(reason)];
    }
    /// A thread's end is no yield, and nor is a pin.
    std::int64_t yields() const {
        return mounts - count(YieldReason::End) - count(YieldReason::Open);
    }

    const ThreadTotals* totalsOf(ThreadId thread) const {
        const auto found = std::ranges::lower_bound(*totals, thread, {}, &ThreadTotals::thread);
        return found != totals->end() && found->thread == thread ? &*found : nullptr;
    }

    std::size_t bytesApartFrom(const Yields* other) const {
        const bool shared = other != nullptr && other->totals == totals;
        return sizeof(Yields) + open.size() * sizeof(OpenSpan) +
               (shared ? 0 : totals->size() * sizeof(ThreadTotals));
    }
};

} // namespace loomglass
