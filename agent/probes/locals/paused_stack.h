#pragma once

#include "agent/probes/locals/open_stack.h"
#include "agent/probes/stops/holds.h"

namespace loomglass::agent {

/// Any thread's locals in full mode, through JVMTI. The thread stands still while this lives.
class PausedStack : private Holds::Pause, public OpenStack {
public:
    PausedStack(jvm::Jni jni, jvm::Jvmti debugger, Holds& holds, MethodCache& methods,
                jthread thread, bool removesObjects)
        : Pause(holds, jni, thread),
          OpenStack(methods, traceOf(debugger, thread)),
          jni_(jni),
          jvmti_(debugger),
          thread_(thread),
          removesObjects_(removesObjects) {}

    SlotValue read(std::size_t depth, const Local& local) override;
    /// Sets a slot to `object`, or if that is null to a Java literal. Throws if that is refused.
    void assign(std::size_t depth, int slot, std::string_view literal, jobject object);

private:
    const Local& variableAt(const OpenFrame& frame, int slot) const;
    jvmtiError store(const OpenFrame& frame, const Local& local, std::string_view literal,
                     jobject object);

    jvm::Jni jni_;
    jvm::Jvmti jvmti_;
    jthread thread_;
    bool removesObjects_;
};

} // namespace loomglass::agent
