#include "agent/probes/locals/unmounted_hold.h"

#include "agent/server/log.h"

#include <thread>

namespace loomglass::agent {

UnmountedHold::Means::Means(const JavaView& java)
    : java(java),
      compareAndSetState(
          java.jni.method(java.virtualThread->type.asClass(), "compareAndSetState", "(II)Z")),
      submit(java.jni.method(java.virtualThread->type.asClass(), "submitRunContinuation", "()V")) {
    const jvm::Jni jni = java.jni;
    jclass type = java.virtualThread->type.asClass();
    const auto add = [&](const char* state, std::initializer_list<const char*> flags,
                         const char* next) {
        jfieldID from = jni->GetStaticFieldID(type, state, "I");
        jfieldID to = from == nullptr ? nullptr : jni->GetStaticFieldID(type, next, "I");
        jni->ExceptionClear();
        if (to != nullptr) {
            WakeUp& wakeUp = wakeUps[jni->GetStaticIntField(type, from)] = {
                {}, jni->GetStaticIntField(type, to)};
            for (const char* flag : flags) {
                wakeUp.flags.push_back(jni.field(type, flag, "Z"));
            }
        }
    };
    add("PARKED", {"parkPermit"}, "RUNNABLE");
    add("PARKED", {"parkPermit"}, "UNPARKED");
    add("TIMED_PARKED", {"parkPermit"}, "UNPARKED");
    add("BLOCKED", {"blockPermit"}, "UNBLOCKED");
    add("WAIT", {"notified", "interrupted"}, "UNBLOCKED");
    add("TIMED_WAIT", {"notified", "interrupted"}, "UNBLOCKED");
}

UnmountedHold::UnmountedHold(const Means& means, jthread thread)
    : means_(means),
      thread_(thread),
      state_(means.java.heap.int32(thread, means.java.virtualThread->state)) {
    const VirtualThreadFields& fields = *means.java.virtualThread;
    const bool known =
        means.wakeUps.contains(state_) || fields.activityOf(state_) == wire::Activity::Queued;
    held_ = known && fields.suspendedBit != 0 && (state_ & fields.suspendedBit) == 0 &&
            change(state_, state_ | fields.suspendedBit);
}

bool UnmountedHold::change(jint from, jint to) const {
    const jvm::Jni jni = means_.java.jni;
    const bool changed =
        jni->CallBooleanMethod(thread_, means_.compareAndSetState, from, to) == JNI_TRUE;
    jni->ExceptionClear();
    return changed;
}

UnmountedHold::~UnmountedHold() {
    if (!held_) {
        return;
    }
    const jvm::Jni jni = means_.java.jni;
    change(state_ | means_.java.virtualThread->suspendedBit, state_);
    // Whoever woke the thread or tried to run it meanwhile has given up, and left that to us.
    if (const auto wakeUp = means_.wakeUps.find(state_); wakeUp != means_.wakeUps.end()) {
        const auto isSet = [&](jfieldID flag) { return jni->GetBooleanField(thread_, flag) != 0; };
        if (std::ranges::none_of(wakeUp->second.flags, isSet) ||
            !change(state_, wakeUp->second.next)) {
            return;
        }
    }
    // Submitting allocates, so it can fail while the heap is full.
    constexpr int attempts = 100;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        jni->CallVoidMethod(thread_, means_.submit);
        if (jni->ExceptionCheck() == JNI_FALSE) {
            return;
        }
        jni->ExceptionClear();
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    logWarning("The scheduler refuses a virtual thread that was woken while it was being read.");
}

} // namespace loomglass::agent
