#include "models/store/yield_log.h"

#include <algorithm>

namespace loomglass {

void YieldLog::addSpans(ThreadId carrier, std::span<const Span> spans) {
    if (spans.empty()) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    SpanLane& lane = lanes_.try_emplace(carrier, carrier).first->second;
    chunks_ -= lane.chunkCount();
    for (const Span& span : spans) {
        lane.append(span);
    }
    chunks_ += lane.chunkCount();
    while (chunks_ * sizeof(SpanLane::Chunk) > maxSpanBytes_) {
        dropOldestSpans();
    }
}

void YieldLog::dropOldestSpans() {
    // By its newest span, so that a quiet carrier keeps what is recent.
    const auto oldest = std::ranges::min_element(lanes_, {}, [](const auto& entry) {
        const SpanLane& lane = entry.second;
        return lane[std::min(lane.size(), SpanLane::chunkLength) - 1].end();
    });
    --chunks_;
    keptFrom_ = std::max(keptFrom_, oldest->second.dropOldestChunk());
    if (oldest->second.size() == 0) {
        lanes_.erase(oldest);
    }
}

void YieldLog::addSamples(std::span<const YieldSample> samples) {
    const std::scoped_lock lock(mutex_);
    samples_.insert(samples_.end(), samples.begin(), samples.end());
    for (; samples_.size() > maxSamples; samples_.pop_front()) {
        addTo(retiredSites_, samples_.front());
        samplesKeptFrom_ = samples_.front().time;
    }
}

void YieldLog::addGap(const SpanGap& gap) {
    const std::scoped_lock lock(mutex_);
    gaps_.push_back(gap);
    if (gaps_.size() > maxGaps) {
        keptFrom_ = std::max(keptFrom_, gaps_.front().to);
        gaps_.pop_front();
    }
}

std::vector<SpanLane> YieldLog::lanes(WallTime until) const {
    const std::scoped_lock lock(mutex_);
    std::vector<SpanLane> lanes;
    for (const auto& [carrier, lane] : lanes_) {
        lanes.emplace_back(lane).truncate(lane.firstEndingAfter(until));
    }
    return lanes;
}

WallTime YieldLog::spansKeptFrom() const {
    const std::scoped_lock lock(mutex_);
    return keptFrom_;
}

std::vector<YieldSample> YieldLog::samples(WallTime from, WallTime until) const {
    const std::scoped_lock lock(mutex_);
    const auto first = std::ranges::lower_bound(samples_, from, {}, &YieldSample::time);
    return {first, std::ranges::upper_bound(first, samples_.end(), until, {}, &YieldSample::time)};
}

WallTime YieldLog::samplesKeptFrom() const {
    const std::scoped_lock lock(mutex_);
    return samplesKeptFrom_;
}

YieldSites YieldLog::sitesUpTo(WallTime until) const {
    std::unique_lock lock(mutex_);
    if (until < samplesKeptFrom_) {
        return {};
    }
    YieldSites sites = retiredSites_;
    const std::vector<YieldSample> kept(
        samples_.begin(), std::ranges::upper_bound(samples_, until, {}, &YieldSample::time));
    lock.unlock();
    for (const YieldSample& sample : kept) {
        addTo(sites, sample);
    }
    return sites;
}

std::vector<SpanGap> YieldLog::gaps() const {
    const std::scoped_lock lock(mutex_);
    return {gaps_.begin(), gaps_.end()};
}

std::size_t YieldLog::spanBytes() const {
    const std::scoped_lock lock(mutex_);
    return chunks_ * sizeof(SpanLane::Chunk);
}

} // namespace loomglass
