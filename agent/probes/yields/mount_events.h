#pragma once

#include "agent/probes/yields/preemption.h"

#include <array>
#include <chrono>
#include <cstdarg>

namespace loomglass::agent {

/// The clock of spans, samples and traces.
inline std::int64_t steadyNanos() {
    return std::chrono::steady_clock::now().time_since_epoch().count();
}
/// What turns `steadyNanos` into nanoseconds since 1970.
inline std::int64_t wallClockOffset() {
    return std::chrono::system_clock::now().time_since_epoch().count() - steadyNanos();
}

/// HotSpot's two extension events. A park that is pinned posts both, and a thread's end an unmount.
class MountEvents {
public:
    using Callback = void (*)(jvmtiEnv*, JNIEnv*, jthread) noexcept;

    /// Extension events are variadic.
    template <Callback callback>
    static void JNICALL adapt(jvmtiEnv* env, ...) {
        va_list arguments;
        va_start(arguments, env);
        auto* jni = va_arg(arguments, JNIEnv*);
        jthread thread = va_arg(arguments, jthread);
        va_end(arguments);
        callback(env, jni, thread);
    }

    /// They start switched off.
    MountEvents(jvm::Jvmti jvmti, jvmtiExtensionEvent onMount, jvmtiExtensionEvent onUnmount);

    void notify(bool on, jthread thread = nullptr) const {
        jvmti_.notify(mount_, on, thread);
        jvmti_.notify(unmount_, on, thread);
    }
    /// Switches them off for a thread that may have ended.
    void forget(jthread thread) const {
        jvmti_->SetEventNotificationMode(JVMTI_DISABLE, mount_, thread);
        jvmti_->SetEventNotificationMode(JVMTI_DISABLE, unmount_, thread);
    }

private:
    jvm::Jvmti jvmti_;
    jvmtiEvent mount_;
    jvmtiEvent unmount_;
};

/// What callbacks read from a virtual thread. Nothing here runs Java code.
class MountFields {
public:
    /// Looks the fields up at the first call. Throws if this JDK lacks one.
    static const MountFields& of(jvm::Jvmti jvmti, jvm::Jni jni, jthread virtualThread) {
        static const MountFields fields(jvmti, jni, virtualThread);
        return fields;
    }

    std::int64_t idOf(jvm::Jni jni, jthread thread) const { return jni->GetLongField(thread, id_); }
    /// 0 if it has none.
    std::int64_t carrierOf(jvm::Jni jni, jthread thread) const;

    /// In an unmount event.
    wire::YieldReason whyLeaving(jvm::Jni jni, jthread thread, const Preemption& preemption) const {
        const wire::YieldReason reason = byState(jni, thread);
        return reason != wire::YieldReason::End ? reason : preemption.atUnmount(jni, thread);
    }
    /// In a mount event: the thread has not been away, since it is pinned.
    bool wasRefused(jvm::Jni jni, jthread thread, const Preemption& preemption) const {
        return byState(jni, thread) != wire::YieldReason::End ||
               preemption.underWay(jni) != wire::YieldReason::End;
    }

    /// In nanoseconds, of its last timed park; 0 if this JDK does not keep it.
    std::int64_t timeoutOf(jvm::Jni jni, jthread thread) const {
        return timeout_ != nullptr ? jni->GetLongField(thread, timeout_) : 0;
    }

private:
    MountFields(jvm::Jvmti jvmti, jvm::Jni jni, jthread virtualThread);

    wire::YieldReason byState(jvm::Jni jni, jthread thread) const {
        return reasons_[static_cast<std::uint32_t>(jni->GetIntField(thread, state_)) %
                        reasons_.size()];
    }

    jfieldID id_ = nullptr;
    jfieldID state_ = nullptr;
    jfieldID carrier_ = nullptr;
    jfieldID timeout_ = nullptr;
    /// By state, without its SUSPENDED bit.
    std::array<wire::YieldReason, 32> reasons_{};
};

} // namespace loomglass::agent
