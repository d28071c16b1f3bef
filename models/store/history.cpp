#include "models/store/history.h"

#include <numeric>

namespace loomglass {
namespace {

std::size_t bytesApart(const Snapshot& older, const Snapshot& newer) {
    return sizeof(Snapshot) + older.threads.bytesApartFrom(newer.threads) +
           older.texts.bytesApartFrom(newer.texts) +
           older.resources.bytesApartFrom(newer.resources) +
           older.containers.bytesApartFrom(newer.containers) +
           older.symbols.bytesApartFrom(newer.symbols);
}

/// The inner element whose removal leaves the shortest gap in time; 0 if there is no inner one.
template <class Items, class TimeOf>
std::size_t densest(const Items& items, TimeOf timeOf) {
    std::size_t best = 0;
    Duration shortest = Duration::max();
    for (std::size_t i = 1; i + 1 < items.size(); ++i) {
        if (const Duration gap = timeOf(items[i + 1]) - timeOf(items[i - 1]); gap < shortest) {
            shortest = gap;
            best = i;
        }
    }
    return best;
}

} // namespace

void History::add(SnapshotPtr snapshot) {
    // Yields and heap counts publish between censuses, under the last census's time.
    if (!kept_.empty() && kept_.back().snapshot->time == snapshot->time) {
        kept_.pop_back();
        moments_.pop_back();
    }
    moments_.push_back({snapshot->time, snapshot->stateCounts});
    if (moments_.size() > maxMoments) {
        moments_.erase(moments_.begin() + densest(moments_, [](auto& each) { return each.time; }));
    }

    if (!kept_.empty()) {
        kept_.back().bytes = bytesApart(*kept_.back().snapshot, *snapshot);
    }
    kept_.push_back({std::move(snapshot)});
    const auto plusBytes = [](std::size_t sum, const Kept& each) { return sum + each.bytes; };
    while (kept_.size() > maxMoments ||
           std::accumulate(kept_.begin(), kept_.end(), std::size_t{0}, plusBytes) > budget_) {
        dropDensest();
    }
}

void History::dropDensest() {
    const std::size_t index = densest(kept_, [](const Kept& each) { return each.snapshot->time; });
    kept_.erase(kept_.begin() + index);
    if (index > 0) {
        kept_[index - 1].bytes = bytesApart(*kept_[index - 1].snapshot, *kept_[index].snapshot);
    }
}

SnapshotPtr History::at(WallTime time) const {
    if (kept_.empty()) {
        return nullptr;
    }
    const auto after = std::ranges::upper_bound(
        kept_, time, {}, [](const Kept& each) { return each.snapshot->time; });
    return (after == kept_.begin() ? after : after - 1)->snapshot;
}

} // namespace loomglass
