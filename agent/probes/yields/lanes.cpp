#include "agent/probes/yields/lanes.h"

namespace loomglass::agent {

template <class Visit>
void Lanes::forEachLane(Visit visit) const {
    for (std::size_t i = 0; i < std::min(laneCount_.load(), maxLanes); ++i) {
        if (CarrierLane* lane = lanes_[i]) {
            visit(*lane, i);
        }
    }
}

CarrierLane* Lanes::claim(const MountFields& fields) {
    CarrierLane* claimed = nullptr;
    forEachLane([&](CarrierLane& lane, std::size_t place) {
        if (claimed == nullptr && free_[place].exchange(false)) {
            (claimed = &lane)->reassign();
        }
    });
    if (claimed == nullptr) {
        auto lane = std::make_unique<CarrierLane>(commons_, fields);
        const std::size_t place = laneCount_++;
        if (place >= maxLanes) {
            return nullptr;
        }
        lanes_[place] = claimed = lane.release();
    }
    ++commons_.lanesInUse;
    return claimed;
}

void Lanes::retire(CarrierLane& lane) {
    --commons_.lanesInUse;
    lane.retired = true;
}

void Lanes::switchOn() {
    const std::scoped_lock lock(readerMutex_);
    commons_.departures.forget();
    commons_.mounts.follow(true);
    commons_.switchedOn = sentUntil_ = steadyNanos();
}

void Lanes::switchOff() {
    const std::scoped_lock lock(readerMutex_);
    commons_.mounts.follow(false);
    send(steadyNanos(), true);
    commons_.switchedOn = 0;
}

void Lanes::release() {
    const std::scoped_lock lock(readerMutex_);
    commons_.departures.forget();
    scratch_ = std::vector<SpanRecord>();
    forEachLane([](CarrierLane& lane, std::size_t) {
        lane.samples.drain([](const SampleRecord& sample) {
            delete sample.frames;
            return true;
        });
        lane.samples.release();
        lane.spans.release();
    });
}

void Lanes::sendSpans(std::int64_t until) {
    const std::scoped_lock lock(readerMutex_);
    send(until, false);
}

void Lanes::sendSpansIfDue() {
    constexpr std::int64_t longestSilence = 100'000'000;
    const std::int64_t settled = steadyNanos() - CarrierLane::settling;
    bool due = settled - sentUntil_ >= longestSilence;
    forEachLane([&](const CarrierLane& lane, std::size_t) {
        due = due || lane.spans.size() > lane.spans.capacity() / 32;
    });
    if (due) {
        sendSpans(settled);
    }
}

void Lanes::send(std::int64_t until, bool last) {
    if (commons_.switchedOn == 0) {
        return;
    }
    until = std::max<std::int64_t>(until, sentUntil_);
    std::size_t bytes = 0;
    forEachLane([&](const CarrierLane& lane, std::size_t) {
        bytes += 256 + lane.spans.size() * sizeof(SpanRecord);
    });
    flatbuffers::FlatBufferBuilder builder(bytes + 256);
    const std::uint64_t before = accountedFor_;
    std::vector<flatbuffers::Offset<wire::CarrierSpans>> carriers;
    forEachLane([&](CarrierLane& lane, std::size_t) {
        unreportedDrops_ += static_cast<std::int64_t>(lane.dropped.exchange(0));
        if (const auto spans = drain(lane, until, builder); !spans.IsNull()) {
            carriers.push_back(spans);
        }
    });
    unreportedDrops_ += static_cast<std::int64_t>(homeless_.exchange(0));
    const std::int64_t dropped = std::max<std::int64_t>(unreportedDrops_, 0);
    unreportedDrops_ -= dropped;
    accountedFor_ += dropped;
    stream_.offer(protocol::Message::finish(
        builder,
        wire::CreateYieldSpansDirect(builder, commons_.switchedOn, sentUntil_.exchange(until),
                                     until, wallClockOffset(), before, dropped, &carriers, last)));
}

flatbuffers::Offset<wire::CarrierSpans> Lanes::drain(CarrierLane& lane, std::int64_t until,
                                                     flatbuffers::FlatBufferBuilder& builder) {
    constexpr auto refused = static_cast<std::uint64_t>(wire::YieldReason::Refused);
    const std::int64_t switchedOn = commons_.switchedOn;
    SpanRecord open = lane.openSpan();
    scratch_.clear();
    lane.spans.drain([&](SpanRecord& slot) {
        const SpanRecord span{slot.start, slot.end,
                              std::atomic_ref(slot.threadAndMarks).load(std::memory_order_relaxed)};
        const bool withdrawn = (span.threadAndMarks & SpanRecord::reasonMask) == refused;
        if (withdrawn || span.start < switchedOn) {
            return true;
        }
        if (span.end > until) {
            open = span;
            return false;
        }
        scratch_.push_back(span);
        return true;
    });
    const bool isOpen = open.threadAndMarks != 0 && open.start <= until &&
                        (scratch_.empty() || open.start >= scratch_.back().end);
    if (scratch_.empty() && !isOpen) {
        return {};
    }
    accountedFor_ += scratch_.size();
    const auto spans = builder.CreateVectorOfStructs(
        reinterpret_cast<const wire::Span*>(scratch_.data()), scratch_.size());
    const wire::Span mounted(open.start, until, open.threadAndMarks);
    return wire::CreateCarrierSpans(builder, lane.carrier, spans, isOpen ? &mounted : nullptr);
}

void Lanes::takeSamples(const std::function<void(const SampleRecord&)>& take) {
    const std::int64_t until = sentUntil_;
    std::vector<std::unique_ptr<std::vector<jvmtiFrameInfo>>> owned;
    std::vector<SampleRecord> taken;
    forEachLane([&](CarrierLane& lane, std::size_t place) {
        lane.samples.drain([&](SampleRecord& sample) {
            if (sample.time > until) {
                return false;
            }
            if (owned.emplace_back(sample.frames) && !std::atomic_ref(sample.withdrawn).load()) {
                taken.push_back(sample);
            }
            return true;
        });
        const std::scoped_lock lock(readerMutex_);
        if (lane.retired && lane.spans.size() + lane.samples.size() == 0) {
            lane.retired = false;
            lane.spans.release();
            lane.samples.release();
            free_[place] = true;
        }
    });
    std::ranges::sort(taken, {}, &SampleRecord::time);
    std::ranges::for_each(taken, take);
}

} // namespace loomglass::agent
