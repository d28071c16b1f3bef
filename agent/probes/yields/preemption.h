#pragma once

#include "agent/probes/probe.h"
#include "agent/protocol/yields_generated.h"

namespace loomglass::agent {

/// From JDK 24 the VM itself unmounts a thread that blocks on a monitor. It tells of that while the
/// thread's state still says "running", as at the thread's end; but the carrier notes the monitor.
class Preemption {
public:
    /// On the worker.
    Preemption(const Context& context, jvm::Jvmti jvmti, jvm::Jni jni);

    /// In a mount or unmount event: `Monitor` or `Wait` if the VM is preempting, else `End`.
    wire::YieldReason underWay(jvm::Jni jni) const {
        const auto isSet = [&](std::ptrdiff_t offset) {
            return *reinterpret_cast<void* const*>(reinterpret_cast<const char*>(jni.operator->()) +
                                                   offset) != nullptr;
        };
        if (!readsCarrier_) {
            return wire::YieldReason::End;
        }
        return isSet(waiting_)    ? wire::YieldReason::Wait
               : isSet(entering_) ? wire::YieldReason::Monitor
                                  : wire::YieldReason::End;
    }

    /// The same for an unmount event. Where the VM's memory is out of bounds, it asks JVMTI.
    wire::YieldReason atUnmount(jvm::Jni jni, jthread thread) const {
        return preempts_ && !readsCarrier_ ? fromStack(thread) : underWay(jni);
    }

private:
    wire::YieldReason fromStack(jthread thread) const;

    jvm::Jvmti jvmti_;
    bool preempts_;
    bool readsCarrier_;
    /// From a thread's `JNIEnv`, which lies inside its `JavaThread`.
    std::ptrdiff_t entering_ = 0;
    std::ptrdiff_t waiting_ = 0;
};

} // namespace loomglass::agent
