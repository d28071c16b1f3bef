#pragma once

#include "models/store/snapshot.h"

#include <deque>

namespace loomglass {

/// One point of the history strip.
struct Moment {
    WallTime time;
    StateCounts states{};
};

/// The newest snapshots of one source, as many as fit its budget.
class History {
public:
    static constexpr std::size_t defaultBudget = std::size_t{64} << 20;

    /// `budget` bounds the memory that past snapshots hold beyond the newest.
    explicit History(std::size_t budget = defaultBudget) : budget_(budget) {}

    void add(SnapshotPtr snapshot);

    std::vector<Moment> moments() const;
    SnapshotPtr latest() const { return kept_.empty() ? nullptr : kept_.back().snapshot; }
    /// The last snapshot that is no later than `time`, else the first; null if there is none.
    SnapshotPtr at(WallTime time) const;

private:
    struct Kept {
        SnapshotPtr snapshot;
        /// What it holds that the next one does not.
        std::size_t bytes = 0;
    };

    std::size_t budget_;
    std::size_t bytes_ = 0;
    std::deque<Kept> kept_;
};

} // namespace loomglass
