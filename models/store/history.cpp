#include "models/store/history.h"

#include "models/store/traces.h"
#include "models/store/yields.h"

#include <utility>

namespace loomglass {
namespace {

std::size_t bytesApart(const Snapshot& older, const Snapshot& newer) {
    return sizeof(Snapshot) + older.threads.bytesApartFrom(newer.threads) +
           older.texts.bytesApartFrom(newer.texts) +
           older.resources.bytesApartFrom(newer.resources) +
           older.containers.bytesApartFrom(newer.containers) +
           older.symbols.bytesApartFrom(newer.symbols) +
           (older.yields ? older.yields->bytesApartFrom(newer.yields.get()) : 0) +
           (older.traces ? older.traces->bytesApartFrom(newer.traces.get()) : 0);
}

} // namespace

void History::add(SnapshotPtr snapshot) {
    // Yields and traces publish between censuses, under the last census's time.
    if (!kept_.empty() && kept_.back().snapshot->time == snapshot->time) {
        kept_.pop_back();
    }
    if (!kept_.empty()) {
        Kept& last = kept_.back();
        bytes_ -= std::exchange(last.bytes, bytesApart(*last.snapshot, *snapshot));
        bytes_ += last.bytes;
    }
    kept_.push_back({std::move(snapshot)});
    for (; bytes_ > budget_; kept_.pop_front()) {
        bytes_ -= kept_.front().bytes;
    }
}

std::vector<Moment> History::moments() const {
    std::vector<Moment> moments;
    moments.reserve(kept_.size());
    for (const Kept& each : kept_) {
        moments.push_back({each.snapshot->time, each.snapshot->stateCounts});
    }
    return moments;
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
