#pragma once

#include "agent/probes/yields/carrier_lane.h"
#include "agent/server/stream.h"

#include <functional>

namespace loomglass::agent {

/// The lanes of all carriers, and the way from their rings to the stream. A lane is never freed,
/// because a callback may be on its way at any time; one whose carrier has ended is used again.
class Lanes {
public:
    Lanes(jvm::Jvmti jvmti, Preemption preemption, MountMarks& mounts, Stream& stream)
        : commons_(jvmti, preemption, mounts), stream_(stream) {}

    /// For a carrier's first event. Null if there is no room for another lane.
    CarrierLane* claim(const MountFields& fields);
    void retire(CarrierLane& lane);
    /// For a mount and an unmount on a carrier that has no lane.
    void missMount() const { commons_.mounts.miss(); }
    void countDrop() { ++homeless_; }

    // The rest is for the agent's own threads.

    void switchOn();
    /// Sends the last spans.
    void switchOff();
    /// Gives back the memory of the rings, after `switchOff` and `takeSamples`.
    void release();

    /// Sends the spans that ended up to `until`.
    void sendSpans(std::int64_t until);
    /// The same for those that have settled, if a ring is filling or nothing was sent for a while.
    void sendSpansIfDue();
    /// On the worker only: takes the samples up to the last spans that were sent.
    void takeSamples(const std::function<void(const SampleRecord&)>& take);

private:
    /// The JDK's scheduler stops at 256 carriers unless there are more cores.
    static constexpr std::size_t maxLanes = 4096;

    template <class Visit>
    void forEachLane(Visit visit) const;
    void send(std::int64_t until, bool last);
    flatbuffers::Offset<wire::CarrierSpans> drain(CarrierLane& lane, std::int64_t until,
                                                  flatbuffers::FlatBufferBuilder& builder);

    LaneCommons commons_;
    Stream& stream_;
    std::array<std::atomic<CarrierLane*>, maxLanes> lanes_{};
    /// Whether the lane at the same place is retired and empty.
    std::array<std::atomic<bool>, maxLanes> free_{};
    std::atomic<std::size_t> laneCount_ = 0;
    std::atomic<std::uint64_t> homeless_ = 0;

    std::mutex readerMutex_;
    std::atomic<std::int64_t> sentUntil_ = 0;
    std::uint64_t accountedFor_ = 0;
    std::int64_t unreportedDrops_ = 0;
    std::vector<SpanRecord> scratch_;
};

} // namespace loomglass::agent
