#pragma once

#include "agent/probes/locals/open_stack.h"

namespace loomglass::agent {

/// The reference locals of a thread that is on a CPU or a carrier, as the JVM reports them among
/// the heap's roots. That takes one short pause and no capability that an attach lacks.
class RootStack : public OpenStack {
public:
    /// `jvmti` can tag objects, and has no tags. `why` says why there are no primitives.
    RootStack(jvm::Jni jni, jvm::Jvmti jvmti, MethodCache& methods, jthread thread, std::int64_t id,
              const std::string& why)
        : RootStack(jni, jvmti, methods, thread, id, why, traceOf(jvmti, thread)) {}

    SlotValue read(std::size_t depth, const Local& local) override;

private:
    RootStack(jvm::Jni jni, jvm::Jvmti jvmti, MethodCache& methods, jthread thread, std::int64_t id,
              const std::string& why, const std::vector<jvmtiFrameInfo>& trace);

    /// By JVMTI depth and slot.
    std::map<std::pair<jint, int>, jobject> objects_;
    /// The stack was the same before, in and after the pause.
    bool steady_ = false;
};

} // namespace loomglass::agent
