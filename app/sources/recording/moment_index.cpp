#include "app/sources/recording/moment_index.h"

#include "models/store/yields.h"

namespace loomglass {

void MomentIndex::add(const Snapshot& snapshot, protocol::MessageNumber message) {
    if (marks_.empty() || marks_.back().moment.time != snapshot.time) {
        totalsBytes_ += marks_.empty() ? 0 : totalsBytesOf(marks_.size() - 1);
        marks_.push_back({{snapshot.time, snapshot.stateCounts}, message});
    }
    marks_.back().yields = snapshot.yields;
    marks_.back().traces = snapshot.traces;
    while (totalsBytes_ > totalsBudget) {
        dropOldestTotals();
    }
    if (marks_.size() > maxMoments) {
        forgetOldest();
    }
}

std::size_t MomentIndex::totalsBytesOf(std::size_t position) const {
    const auto& yields = marks_[position].yields;
    return yields ? yields->totals->size() * sizeof(ThreadTotals) : 0;
}

void MomentIndex::dropOldestTotals() {
    totalsBytes_ -= totalsBytesOf(stripped_);
    if (auto& yields = marks_[stripped_++].yields) {
        const auto bare = std::make_shared<Yields>(*yields);
        bare->totals = std::make_shared<std::vector<ThreadTotals>>();
        bare->totalsFrom = bare->until;
        yields = bare;
    }
}

void MomentIndex::forgetOldest() {
    if (stripped_ == 0) {
        dropOldestTotals();
    }
    --stripped_;
    marks_.pop_front();
    forgotten_ = true;
}

void MomentIndex::forgetBefore(protocol::MessageNumber message) {
    while (marks_.size() > 1 && marks_.front().message < message) {
        forgetOldest();
    }
}

std::vector<Moment> MomentIndex::moments() const {
    const std::size_t step = marks_.size() / maxListed + 1;
    std::vector<Moment> moments;
    for (std::size_t i = 0; i + 1 < marks_.size(); i += step) {
        moments.push_back(marks_[i].moment);
    }
    if (!marks_.empty()) {
        moments.push_back(marks_.back().moment);
    }
    return moments;
}

const Bookmark& MomentIndex::at(WallTime time) const {
    const auto after = std::ranges::upper_bound(
        marks_, time, {}, [](const Bookmark& each) { return each.moment.time; });
    return after == marks_.begin() ? *after : *std::prev(after);
}

} // namespace loomglass
