#include "agent/probes/trace/thread_trace.h"

#include <algorithm>
#include <utility>

namespace loomglass::agent {

AwaitedFrame::AwaitedFrame(const RawStack& stack, std::size_t depth, jmethodID continuationRun)
    : method(stack.at(depth).method),
      recursions(
          std::ranges::count(std::span(stack).first(depth), method, &jvmtiFrameInfo::method)) {
    const auto below = std::span(stack).subspan(depth + 1);
    if (std::ranges::count(below, continuationRun, &jvmtiFrameInfo::method) == 0) {
        height = below.size();
    }
}

RawStack ThreadTrace::stackOf(jthread thread) const {
    // A frame is known by its height, so a stack is never cut here.
    for (RawStack stack(128);; stack.resize(4 * stack.size())) {
        jint depth = 0;
        const jvmtiError error = setup_.jvmti->GetStackTrace(
            thread, 0, static_cast<jint>(stack.size()), stack.data(), &depth);
        if (error == JVMTI_ERROR_THREAD_NOT_ALIVE) {
            return {};
        }
        setup_.jvmti.check(error, "GetStackTrace");
        if (std::cmp_less(depth, stack.size())) {
            return {stack.begin(), stack.begin() + depth};
        }
    }
}

void ThreadTrace::begin(RawStack stack, std::int64_t carrier, std::optional<std::size_t> awaited) {
    if (awaited) {
        awaited_.emplace(stack, *awaited, setup_.continuation.run);
    }
    carrier_ = carrier;
    addStack(wire::TraceEventKind::Seen, std::move(stack));
}

void ThreadTrace::beginAtEntry(jthread thread, std::int64_t carrier) {
    const RawStack stack = stackOf(thread);
    awaited_.emplace(stack, 0, setup_.continuation.run);
    carrier_ = carrier;
    catchUp(thread, 1);
    add({.kind = wire::TraceEventKind::Enter, .method = awaited_->method});
}

void ThreadTrace::checkAwaited(const RawStack& stack) {
    // A frame of a raw continuation leaves the stack whenever that yields.
    if (!awaited_ || !awaited_->height) {
        return;
    }
    if (stack.size() <= *awaited_->height ||
        stack[stack.size() - 1 - *awaited_->height].method != awaited_->method) {
        end(wire::TraceStatus::Popped);
    }
}

void ThreadTrace::catchUp(jthread thread, std::size_t skipped) {
    if (std::exchange(behind_, false)) {
        RawStack stack = stackOf(thread);
        stack.erase(stack.begin(), stack.begin() + std::min(skipped, stack.size()));
        metContinuation_ = metContinuation_ || std::ranges::count(stack, setup_.continuation.run,
                                                                  &jvmtiFrameInfo::method) > 0;
        addStack(wire::TraceEventKind::Seen, std::move(stack));
    }
}

void ThreadTrace::onEnter(jvm::Jni jni, jthread thread, jmethodID method) {
    if (awaited_ && method == awaited_->method) {
        ++awaited_->recursions;
    }
    if (setup_.watchesFrame) {
        return;
    }
    if (mutedDepth_ > 0 || (metContinuation_ && isContinuationChore(thread, method))) {
        ++mutedDepth_;
        return;
    }
    catchUp(thread, 1);
    add({.kind = wire::TraceEventKind::Enter, .method = method});
    if (method == setup_.continuation.run) {
        enterContinuation(jni, thread);
    }
}

bool ThreadTrace::isAwaitedExit(jthread thread, jmethodID method) {
    if (!awaited_ || method != awaited_->method) {
        return false;
    }
    return awaited_->height ? stackOf(thread).size() == *awaited_->height + 1
                            : awaited_->recursions-- == 0;
}

void ThreadTrace::onExit(jvm::Jni jni, jthread thread, jmethodID method, bool thrown) {
    const bool awaited = isAwaitedExit(thread, method);
    const bool leavesContinuation = method == setup_.continuation.run;
    if (mutedDepth_ > 0 && !leavesContinuation) {
        --mutedDepth_;
        return;
    }
    mutedDepth_ = 0;
    if (setup_.watchesFrame && !awaited) {
        return;
    }
    if (setup_.watchesFrame) {
        behind_ = awaited_->height.has_value();
    }
    if (leavesContinuation && !continuations_.empty()) {
        leaveContinuation(jni);
    }
    catchUp(thread, 0);
    add({.kind = thrown ? wire::TraceEventKind::Throw : wire::TraceEventKind::Return,
         .method = method});
    if (awaited) {
        end(thrown ? wire::TraceStatus::Threw : wire::TraceStatus::Returned);
    }
}

/// A call that `run` makes while the frames above it are frozen, and that would seem to be
/// theirs.
bool ThreadTrace::isContinuationChore(jthread thread, jmethodID method) const {
    jmethodID caller = nullptr;
    jlocation location = 0;
    setup_.jvmti->GetFrameLocation(thread, 1, &caller, &location);
    return caller == setup_.continuation.run && method != setup_.continuation.enter;
}

void ThreadTrace::enterContinuation(jvm::Jni jni, jthread thread) {
    metContinuation_ = true;
    jobject continuation = nullptr;
    setup_.jvmti.check(setup_.jvmti->GetLocalInstance(thread, 0, &continuation),
                       "GetLocalInstance");
    continuations_.emplace_back(jni, continuation);
    if (jni->GetObjectField(continuation, setup_.continuation.tail) != nullptr) {
        add({.kind = wire::TraceEventKind::RawResume,
             .subject = setup_.jvmti.identityHash(continuation)});
    }
}

void ThreadTrace::leaveContinuation(jvm::Jni jni) {
    jobject continuation = continuations_.back().get();
    if (jni->GetBooleanField(continuation, setup_.continuation.done) == JNI_FALSE) {
        add({.kind = wire::TraceEventKind::RawYield,
             .subject = setup_.jvmti.identityHash(continuation)});
    }
    continuations_.pop_back();
}

void ThreadTrace::onMount(jvm::Jni jni, jthread thread) {
    const MountFields& fields = MountFields::of(setup_.jvmti, jni, thread);
    carrier_ = fields.carrierOf(jni, thread);
    const bool pinned = fields.wasRefused(jni, thread, setup_.preemption);
    add({.kind = pinned ? wire::TraceEventKind::Pinned : wire::TraceEventKind::Resume,
         .subject = carrier_});
}

void ThreadTrace::onUnmount(jvm::Jni jni, jthread thread) {
    const wire::YieldReason reason =
        MountFields::of(setup_.jvmti, jni, thread).whyLeaving(jni, thread, setup_.preemption);
    if (reason == wire::YieldReason::End) {
        onThreadEnd();
        return;
    }
    const RawStack stack = stackOf(thread);
    addStack(wire::TraceEventKind::Yield, stack, reason);
    if (!setup_.exact) {
        checkAwaited(stack);
    }
}

void ThreadTrace::onThreadEnd() {
    add({.kind = wire::TraceEventKind::End});
    checkAwaited({});
    end(wire::TraceStatus::ThreadEnded);
}

void ThreadTrace::addStack(wire::TraceEventKind kind, RawStack stack, wire::YieldReason reason) {
    add({kind, reason, carrier_, nullptr, std::make_unique<const RawStack>(std::move(stack))});
}

void ThreadTrace::add(TraceRecord record) {
    constexpr std::size_t maxFrames = 2'000'000;
    std::unique_lock lock(mutex_);
    if (status_ != wire::TraceStatus::Running) {
        return;
    }
    frames_ += record.stack ? record.stack->size() : 0;
    record.time = steadyNanos();
    records_.push_back(std::move(record));
    const bool full = ++events_ >= setup_.maxEvents || frames_ >= maxFrames;
    lock.unlock();
    if (full) {
        end(wire::TraceStatus::Full);
    }
}

void ThreadTrace::end(wire::TraceStatus reason) {
    {
        const std::scoped_lock lock(mutex_);
        if (status_ != wire::TraceStatus::Running) {
            return;
        }
        endedAt_ = steadyNanos();
        status_ = reason;
    }
    setup_.onEnd();
}

std::deque<TraceRecord> ThreadTrace::takeRecords() {
    std::deque<TraceRecord> taken;
    const std::scoped_lock lock(mutex_);
    taken.swap(records_);
    return taken;
}

} // namespace loomglass::agent
