#include "agent/probes/yields/carrier_lane.h"

#include "agent/probes/census/thread_table.h"

#include <thread>

namespace loomglass::agent {
namespace {

constexpr jint deepestSample = 2 * maxStackDepth;

/// Room for about a third of a second of a storm. Many carriers each yield less often than a few.
std::size_t spanRingCapacity() {
    const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    return std::clamp<std::size_t>(std::bit_floor((1U << 21) / cores), 1U << 15, 1U << 19);
}

constexpr std::uint64_t spanBits(auto markOrReason) {
    return static_cast<std::uint64_t>(markOrReason);
}

std::int64_t threadOfSpan(std::uint64_t threadAndMarks) {
    return static_cast<std::int64_t>(threadAndMarks >> SpanRecord::markBits);
}

} // namespace

CarrierLane::CarrierLane(LaneCommons& commons, const MountFields& fields)
    : spans(spanRingCapacity()), commons_(commons), fields_(fields), frames_(deepestSample) {}

void CarrierLane::reassign() {
    switchedOn_ = 0;
    carrier = 0;
}

bool CarrierLane::isRecording() {
    const std::int64_t switchedOn = commons_.switchedOn.load(std::memory_order_acquire);
    if (switchedOn != switchedOn_.load(std::memory_order_relaxed)) [[unlikely]] {
        openThread_ = 0;
        last_ = {.end = switchedOn};
        afterLoss_ = false;
        switchedOn_ = switchedOn;
    }
    return switchedOn != 0;
}

void CarrierLane::open(std::int64_t start, std::uint64_t threadAndMarks) {
    openStart_.store(start, std::memory_order_release);
    openThread_.store(threadAndMarks, std::memory_order_release);
}

SpanRecord CarrierLane::openSpan() const {
    const std::int64_t start = openStart_;
    const std::uint64_t thread = openThread_;
    const bool steady = start == openStart_ && switchedOn_ == commons_.switchedOn;
    return steady ? SpanRecord{start, 0, thread} : SpanRecord{};
}

void CarrierLane::onMount(jvm::Jni jni, jthread thread) {
    const bool starting = std::exchange(starting_, false);
    if (!isRecording()) {
        return;
    }
    const std::int64_t now = steadyNanos();
    const std::int64_t id = fields_.idOf(jni, thread);
    commons_.mounts.mark(id);
    // A thread that gets its monitor just as it is preempted is mounted without an unmount.
    if (id == threadOfSpan(openThread_.load(std::memory_order_relaxed))) {
        return;
    }
    if (carrier.load(std::memory_order_relaxed) == 0) {
        carrier = fields_.carrierOf(jni, thread);
    }
    if (id == threadOfSpan(last_.threadAndMarks) &&
        fields_.wasRefused(jni, thread, commons_.preemption)) {
        withdrawYield(thread, now);
        return;
    }
    open(now,
         spanBits(id) << SpanRecord::markBits | (starting ? spanBits(wire::SpanMark::Started) : 0));
    if (!starting) {
        sampleReturn(jni, thread, id, now);
    }
}

void CarrierLane::onUnmount(jvm::Jni jni, jthread thread) {
    if (!isRecording()) {
        return;
    }
    const std::int64_t now = steadyNanos();
    std::int64_t start = openStart_.load(std::memory_order_relaxed);
    std::uint64_t threadAndMarks = openThread_.load(std::memory_order_relaxed);
    const bool cut = threadAndMarks == 0;
    if (cut) [[unlikely]] {
        start = last_.end;
        threadAndMarks = spanBits(fields_.idOf(jni, thread)) << SpanRecord::markBits |
                         spanBits(wire::SpanMark::Cut);
        carrier = carrier != 0 ? carrier.load() : fields_.carrierOf(jni, thread);
    }
    const wire::YieldReason reason = fields_.whyLeaving(jni, thread, commons_.preemption);
    last_ = {start, now, threadAndMarks};
    lastSlot_ = spans.push({start, now,
                            threadAndMarks | spanBits(reason) |
                                (afterLoss_ ? spanBits(wire::SpanMark::AfterLoss) : 0)});
    openThread_.store(0, std::memory_order_release);
    afterLoss_ = lastSlot_ == nullptr;
    if (afterLoss_) {
        ++dropped;
    }
    if (reason != wire::YieldReason::End) {
        const std::int64_t id = threadOfSpan(threadAndMarks);
        commons_.departures.note(thread, id, now, reason);
        lastSample_ =
            maybeSample(thread, SampleBudget::ofReason(reason),
                        {now, id, cut ? -1 : now - start, -1, wire::SampleKind::Leaving, reason});
    }
}

void CarrierLane::withdrawYield(jthread thread, std::int64_t now) {
    commons_.departures.take(thread, threadOfSpan(last_.threadAndMarks), now, now);
    open(last_.start, last_.threadAndMarks);
    if (lastSlot_ != nullptr) {
        const std::uint64_t marks = std::atomic_ref(lastSlot_->threadAndMarks)
                                        .fetch_or(spanBits(wire::YieldReason::Refused));
        afterLoss_ = (marks & spanBits(wire::SpanMark::AfterLoss)) != 0;
    } else {
        // The reader takes it modulo 2^64, together with the drop that it cancels.
        --dropped;
    }
    if (lastSample_ != nullptr) {
        std::atomic_ref(lastSample_->withdrawn).store(true);
    }
    markPinned(thread, now);
}

void CarrierLane::onMonitor(jthread thread) {
    if (isRecording() && openThread_ != 0) {
        markPinned(thread, steadyNanos());
    }
}

void CarrierLane::markPinned(jthread thread, std::int64_t now) {
    const std::int64_t id = threadOfSpan(openThread_ |= spanBits(wire::SpanMark::Pinned));
    constexpr auto reason = wire::YieldReason::Refused;
    maybeSample(thread, SampleBudget::ofReason(reason),
                {now, id, -1, -1, wire::SampleKind::Pinned, reason});
}

void CarrierLane::sampleReturn(jvm::Jni jni, jthread thread, std::int64_t id, std::int64_t now) {
    const auto absence =
        commons_.departures.take(thread, id, now, switchedOn_.load(std::memory_order_relaxed));
    if (!absence) {
        return;
    }
    const auto [away, reason] = *absence;
    std::int64_t queued = reason == wire::YieldReason::Yield ? away : -1;
    if (reason == wire::YieldReason::TimedPark) {
        const std::int64_t timeout = fields_.timeoutOf(jni, thread);
        queued = timeout > 0 && away >= timeout ? away - timeout : -1;
    }
    maybeSample(thread, SampleBudget::ofWait(away),
                {now, id, away, queued, wire::SampleKind::Returning, reason});
}

SampleRecord* CarrierLane::takeSample(jthread thread, SampleBudget::Stratum stratum,
                                      SampleRecord sample) {
    // With a null thread, JDK 21 would hold up the mounts of every other carrier.
    jint depth = 0;
    commons_.jvmti->GetStackTrace(thread, 0, deepestSample, &frames_[0], &depth);
    auto frames = std::make_unique<std::vector<jvmtiFrameInfo>>(&frames_[0], &frames_[0] + depth);
    sample.frames = frames.get();
    SampleRecord* slot = samples.push(sample);
    if (slot != nullptr) {
        std::ignore = frames.release();
    }
    // Time in which the carrier was off its CPU is no cost of the sample.
    const std::int64_t dearest = 20'000 + 1'000 * depth;
    budget_.charge(stratum, sample.time, std::min(steadyNanos() - sample.time, dearest),
                   commons_.lanesInUse);
    return slot;
}

} // namespace loomglass::agent
