#pragma once

#include "agent/probes/yields/mount_events.h"
#include "agent/protocol/trace_generated.h"

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

namespace loomglass::agent {

using RawStack = std::vector<jvmtiFrameInfo>;

struct TraceRecord {
    wire::TraceEventKind kind{};
    wire::YieldReason reason{};
    std::int64_t subject = 0;
    /// An event has one of these two at most.
    jmethodID method = nullptr;
    std::unique_ptr<const RawStack> stack;
    std::int64_t time = 0;
};

/// The members of `jdk.internal.vm.Continuation` by which a trace follows raw ones.
struct ContinuationMembers {
    jmethodID run = nullptr;
    jmethodID enter = nullptr;
    jfieldID done = nullptr;
    jfieldID tail = nullptr;
};

/// The frame whose pop ends a trace.
struct AwaitedFrame {
    /// The one at `depth`.
    AwaitedFrame(const RawStack& stack, std::size_t depth, jmethodID continuationRun);

    jmethodID method;
    /// The frames below it. Nothing in a raw continuation, which may resume at another height and
    /// whose frames JVMTI sees only once they are thawed.
    std::optional<std::size_t> height;
    /// The frames of the same method above it, which tell it apart where there is no height.
    std::size_t recursions;
};

/// The events of one traced thread. That thread calls the `on` functions, on whatever carrier.
class ThreadTrace {
public:
    struct Setup {
        jvm::Jvmti jvmti;
        Preemption preemption;
        ContinuationMembers continuation;
        /// Method events are on.
        bool exact = false;
        /// Only the pop of `awaited` is of interest.
        bool watchesFrame = false;
        std::size_t maxEvents = 0;
        /// Called once, on any thread.
        std::function<void()> onEnd;
    };

    explicit ThreadTrace(Setup setup) : setup_(std::move(setup)) {}

    const Setup& setup() const { return setup_; }
    /// A watched frame needs only exits, unless its recursions must be counted.
    bool needsEntries() const {
        return setup_.exact && (!setup_.watchesFrame || !awaited_->height);
    }
    RawStack stackOf(jthread thread) const;

    /// Before events are switched on. The trace ends when the `awaited` frame of `stack` pops.
    void begin(RawStack stack, std::int64_t carrier, std::optional<std::size_t> awaited);
    /// The same on the traced thread, which has just entered its top frame.
    void beginAtEntry(jthread thread, std::int64_t carrier);
    /// Ends the trace if the awaited frame is not in `stack`.
    void checkAwaited(const RawStack& stack);

    void onEnter(jvm::Jni jni, jthread thread, jmethodID method);
    void onExit(jvm::Jni jni, jthread thread, jmethodID method, bool thrown);
    void onMount(jvm::Jni jni, jthread thread);
    void onUnmount(jvm::Jni jni, jthread thread);
    void onThreadEnd();

    /// The first reason stands.
    void end(wire::TraceStatus reason);
    wire::TraceStatus status() const { return status_; }
    /// 0 while it runs.
    std::int64_t endedAt() const { return endedAt_; }
    /// Those since the last call.
    std::deque<TraceRecord> takeRecords();

private:
    void add(TraceRecord record);
    void addStack(wire::TraceEventKind kind, RawStack stack, wire::YieldReason reason = {});
    bool isAwaitedExit(jthread thread, jmethodID method);
    void catchUp(jthread thread, std::size_t skipped);
    bool isContinuationChore(jthread thread, jmethodID method) const;
    void enterContinuation(jvm::Jni jni, jthread thread);
    void leaveContinuation(jvm::Jni jni);

    const Setup setup_;
    std::optional<AwaitedFrame> awaited_;
    std::int64_t carrier_ = 0;
    /// The stack may have changed in ways that no event has told.
    bool behind_ = true;
    /// How deep the thread is in calls that `Continuation.run` makes for its own purposes.
    std::size_t mutedDepth_ = 0;
    bool metContinuation_ = false;
    std::vector<jvm::GlobalRef> continuations_;

    /// Held only to move records, never across a call into the JVM.
    std::mutex mutex_;
    std::deque<TraceRecord> records_;
    std::size_t events_ = 0;
    std::size_t frames_ = 0;
    std::atomic<wire::TraceStatus> status_ = wire::TraceStatus::Running;
    std::atomic<std::int64_t> endedAt_ = 0;
};

} // namespace loomglass::agent
