#include "agent/probes/yields/yields_probe.h"

#include "agent/probes/census/census.h"
#include "agent/probes/yields/lanes.h"
#include "agent/server/log.h"
#include "agent/server/own_threads.h"

#include <thread>

namespace loomglass::agent {
namespace {

/// Holds a carrier's lane for as long as the carrier lives.
struct LaneLease {
    LaneLease(Lanes& lanes, const MountFields& fields) : lanes(lanes), lane(lanes.claim(fields)) {}
    LaneLease(const LaneLease&) = delete;
    LaneLease& operator=(const LaneLease&) = delete;
    ~LaneLease() {
        if (lane != nullptr) {
            lanes.retire(*lane);
        }
    }

    Lanes& lanes;
    CarrierLane* const lane;
};

/// The lease's lane again, without the check that a destructor adds to each use.
thread_local CarrierLane* ownLane = nullptr;

/// No exception may reach the JVM. False if the event is lost.
template <class Step>
bool onOwnLane(jvm::Jvmti jvmti, jvm::Jni jni, jthread thread, Step step) noexcept {
    try {
        CarrierLane* lane = ownLane;
        if (lane == nullptr) [[unlikely]] {
            thread_local const LaneLease lease(jvmti.owner<Lanes>(),
                                               MountFields::of(jvmti, jni, thread));
            if (lane = ownLane = lease.lane; lane == nullptr) {
                return false;
            }
        }
        step(*lane);
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

void recordStart(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept {
    onOwnLane(env, jni, thread, [](CarrierLane& lane) { lane.onStart(); });
}

void recordMount(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept {
    if (!onOwnLane(env, jni, thread, [&](CarrierLane& lane) { lane.onMount(jni, thread); })) {
        jvm::Jvmti(env).owner<Lanes>().missMount();
    }
}

void recordUnmount(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept {
    if (!onOwnLane(env, jni, thread, [&](CarrierLane& lane) { lane.onUnmount(jni, thread); })) {
        jvm::Jvmti(env).owner<Lanes>().countDrop();
    }
}

void recordMonitor(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject /*monitor*/) noexcept {
    if (ownLane != nullptr) {
        onOwnLane(env, jni, thread, [&](CarrierLane& lane) { lane.onMonitor(thread); });
    }
}

/// A census can keep the worker for longer than the rings last.
void drainLanes(const std::stop_token& stop, Lanes* lanes) {
    enrolThread("Loomglass spans");
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        try {
            lanes->sendSpansIfDue();
        } catch (const std::exception& error) {
            logWarning(error.what());
        }
    }
}

} // namespace

struct YieldsProbe::Recorder {
    Recorder(Context& context, jvm::Jni jni, MountMarks& marks)
        : jvmti(context.vm),
          lanes(jvmti, {context, jvmti, jni}, marks, context.stream),
          monitorsPin(context.release.monitorsPin()) {
        jvmti.setOwner(&lanes);
        jvmti.add({.can_generate_monitor_events = monitorsPin});
        jvmti.setCallbacks(
            {.MonitorWait = [](jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject monitor,
                               jlong) { recordMonitor(env, jni, thread, monitor); },
             .MonitorContendedEnter = recordMonitor,
             .VirtualThreadStart = recordStart});
    }

    void notify(bool on) const {
        mounts.notify(on);
        jvmti.notify(JVMTI_EVENT_VIRTUAL_THREAD_START, on);
        if (monitorsPin) {
            jvmti.notify(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, on);
            jvmti.notify(JVMTI_EVENT_MONITOR_WAIT, on);
        }
    }

    const jvm::Jvmti jvmti;
    const MountEvents mounts{jvmti, MountEvents::adapt<recordMount>,
                             MountEvents::adapt<recordUnmount>};
    Lanes lanes;
    const bool monitorsPin;
    std::jthread drainer;
};

StackId internStack(Census& census, std::span<const jvmtiFrameInfo> frames) {
    const std::vector<FrameId> visible = census.jvmtiStacks().resolve(frames).frames;
    return census.ledger().symbols.stacks.intern(
        std::span(visible).first(std::min(visible.size(), maxStackDepth)));
}

YieldsProbe::YieldsProbe(Context& context, CensusProbe& census)
    : context_(context),
      census_(census),
      exitFlush_(context.worker, [this](jvm::Jni jni) { switchOff(jni); }) {
    context.commands.on<wire::RecordYields>(
        [this](jvm::Jni jni, const Request& request, const wire::RecordYields& command) {
            setWanted(jni, request.client()->id(), command.on());
        });
    context.commands.on<wire::FlushYields>(
        [this](jvm::Jni jni, const Request&, const wire::FlushYields&) {
            if (!wanters_.empty()) {
                sendUpTo(jni, steadyNanos());
            }
        });
}

void YieldsProbe::setWanted(jvm::Jni jni, ClientId who, bool on) {
    if (on && wanters_.empty()) {
        if (const std::string refusal = context_.eventsRefusal(); !refusal.empty()) {
            throw std::runtime_error(refusal);
        }
        Recorder& recorder =
            recorder_ != nullptr
                ? *recorder_
                : *(recorder_ = new Recorder(context_, jni, census_.census(jni).ledger().mounts));
        recorder.notify(true);
        recorder.drainer = std::jthread(drainLanes, &recorder.lanes);
        recorder.lanes.switchOn();
        exitFlush_.setArmed(true);
        scheduleSamples();
    }
    if (on) {
        wanters_.insert(who);
    } else if (wanters_.erase(who) != 0 && wanters_.empty()) {
        switchOff(jni);
    }
}

void YieldsProbe::switchOff(jvm::Jni jni) {
    wanters_.clear();
    exitFlush_.setArmed(false);
    recorder_->lanes.switchOff();
    recorder_->drainer = {};
    recorder_->notify(false);
    sendUpTo(jni, steadyNanos());
    recorder_->lanes.release();
}

void YieldsProbe::censusEnds(jvm::Jni jni) {
    if (!wanters_.empty()) {
        sendUpTo(jni, steadyNanos() - CarrierLane::settling);
    }
}

void YieldsProbe::scheduleSamples() {
    if (std::exchange(scheduled_, true)) {
        return;
    }
    const auto due = Worker::Clock::now() + std::chrono::milliseconds(200);
    context_.worker.postAt(due, [this](jvm::Jni jni) {
        scheduled_ = false;
        if (!wanters_.empty()) {
            scheduleSamples();
            sendUpTo(jni, steadyNanos() - CarrierLane::settling);
        }
    });
}

void YieldsProbe::sendUpTo(jvm::Jni jni, std::int64_t until) {
    Lanes& lanes = recorder_->lanes;
    lanes.sendSpans(until);
    Census& census = census_.census(jni);
    wire::YieldSamplesT message;
    lanes.takeSamples([&](const SampleRecord& sample) {
        message.samples.emplace_back(sample.time, sample.thread, sample.duration, sample.queued,
                                     internStack(census, *sample.frames), sample.weightLog2,
                                     sample.kind, sample.reason);
    });
    census.ledger().symbols.flush(context_.stream);
    context_.stream.publish(protocol::Message::pack(message));
}

} // namespace loomglass::agent
