#pragma once

#include "models/store/snapshot.h"

namespace loomglass {

/// One point of the history strip.
struct Moment {
    WallTime time;
    StateCounts states{};
};

/// The past of one source. It stays within its limits by thinning out evenly over time.
class History {
public:
    static constexpr std::size_t maxMoments = 4096;
    static constexpr std::size_t defaultBudget = std::size_t{64} << 20;

    /// `budget` bounds the memory that past snapshots hold beyond the newest.
    explicit History(std::size_t budget = defaultBudget) : budget_(budget) {}

    void add(SnapshotPtr snapshot);

    const std::vector<Moment>& moments() const { return moments_; }
    SnapshotPtr latest() const { return kept_.empty() ? nullptr : kept_.back().snapshot; }
    /// The last kept snapshot that is no later than `time`, else the first; null if there is none.
    SnapshotPtr at(WallTime time) const;

private:
    struct Kept {
        SnapshotPtr snapshot;
        /// What it holds that the next one does not.
        std::size_t bytes = 0;
    };

    void dropDensest();

    std::size_t budget_;
    std::vector<Moment> moments_;
    std::vector<Kept> kept_;
};

} // namespace loomglass
