#pragma once

#include "agent/probes/census/mount_marks.h"
#include "agent/probes/yields/departures.h"
#include "agent/probes/yields/mount_events.h"
#include "agent/probes/yields/sample_budget.h"

#include <memory>

namespace loomglass::agent {

/// Has the layout of `wire::Span`.
struct SpanRecord {
    static constexpr int markBits = 8;
    static constexpr std::uint64_t reasonMask = 7;

    std::int64_t start = 0;
    std::int64_t end = 0;
    std::uint64_t threadAndMarks = 0;
};
static_assert(sizeof(SpanRecord) == sizeof(wire::Span));

struct SampleRecord {
    std::int64_t time = 0;
    std::int64_t thread = 0;
    std::int64_t duration = -1;
    std::int64_t queued = -1;
    wire::SampleKind kind{};
    wire::YieldReason reason{};
    std::uint8_t weightLog2 = 0;
    /// Set afterwards, if the yield turns out to be a pin.
    bool withdrawn = false;
    /// Whoever takes the record out of its ring owns them.
    std::vector<jvmtiFrameInfo>* frames = nullptr;
};

/// What all carriers share while they record.
struct LaneCommons {
    LaneCommons(jvm::Jvmti jvmti, Preemption preemption, MountMarks& mounts)
        : jvmti(jvmti), preemption(preemption), departures(jvmti), mounts(mounts) {}

    const jvm::Jvmti jvmti;
    const Preemption preemption;
    Departures departures;
    MountMarks& mounts;
    /// When recording was switched on; 0 while it is off.
    std::atomic<std::int64_t> switchedOn = 0;
    std::atomic<std::int64_t> lanesInUse = 0;
};

/// One carrier's events. That carrier calls the `on` functions; the agent's threads read the rest.
///
/// A yield that is refused shows only at the mount event that follows at once. The carrier then
/// withdraws what it wrote, so readers leave the newest records alone for `settling` nanoseconds.
class CarrierLane {
public:
    static constexpr std::int64_t settling = 10'000'000;

    CarrierLane(LaneCommons& commons, const MountFields& fields);

    void onStart() { starting_ = true; }
    void onMount(jvm::Jni jni, jthread thread);
    void onUnmount(jvm::Jni jni, jthread thread);
    /// The carrier's current thread is about to block on a monitor, on a JDK where that pins.
    void onMonitor(jthread thread);
    /// Hands the lane to a new carrier, once its rings are empty.
    void reassign();

    /// The span that has not ended; all zeros if there is none. Read it before draining `spans`.
    SpanRecord openSpan() const;

    EventRing<SpanRecord> spans;
    EventRing<SampleRecord> samples{1U << 15};
    std::atomic<std::int64_t> carrier = 0;
    /// Spans that found the ring full, since the reader last took this.
    std::atomic<std::uint64_t> dropped = 0;
    /// Its carrier has ended.
    std::atomic<bool> retired = false;

private:
    /// False while recording is off.
    bool isRecording();
    void open(std::int64_t start, std::uint64_t threadAndMarks);
    void withdrawYield(jthread thread, std::int64_t now);
    void markPinned(jthread thread, std::int64_t now);
    void sampleReturn(jvm::Jni jni, jthread thread, std::int64_t id, std::int64_t now);
    /// Inline, so that the record is not even put together for the many events that get no sample.
    SampleRecord* maybeSample(jthread thread, SampleBudget::Stratum stratum, SampleRecord sample) {
        const auto weightLog2 = budget_.draw(stratum, sample.time);
        if (!weightLog2) [[likely]] {
            return nullptr;
        }
        sample.weightLog2 = *weightLog2;
        return takeSample(thread, stratum, sample);
    }
    SampleRecord* takeSample(jthread thread, SampleBudget::Stratum stratum, SampleRecord sample);

    LaneCommons& commons_;
    const MountFields& fields_;
    SampleBudget budget_{static_cast<std::uint64_t>(steadyNanos())};
    LazyArray<jvmtiFrameInfo> frames_;
    std::atomic<std::int64_t> switchedOn_ = 0;
    std::atomic<std::int64_t> openStart_ = 0;
    /// 0 while nothing is mounted.
    std::atomic<std::uint64_t> openThread_ = 0;
    bool starting_ = false;
    bool afterLoss_ = false;
    SpanRecord last_;
    /// Where `last_` and its sample went; null if they did not.
    SpanRecord* lastSlot_ = nullptr;
    SampleRecord* lastSample_ = nullptr;
};

} // namespace loomglass::agent
