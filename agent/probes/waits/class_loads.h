#pragma once

#include "agent/hotspot/method_ids.h"
#include "agent/probes/census/thread_table.h"

#include <map>

namespace loomglass::agent {

/// Names the classes whose loading pins carriers. Only the argument of `loadClass` tells, and to
/// read it takes a short pause, so that is done once, and only for a pin that lasts.
class ClassLoads {
public:
    ClassLoads(jvm::Jni jni, jvm::Jvmti jvmti, const hotspot::MethodIds& methods)
        : jni_(jni), jvmti_(jvmti), methods_(methods) {}

    std::vector<std::unique_ptr<wire::ClassLoadT>> of(std::span<const wire::Carrier> carriers,
                                                      ThreadTable& threads, std::uint32_t tick);

private:
    /// A census does not fail for want of a name.
    std::string tryToReadName(std::int64_t thread);
    /// Empty if compiled code has dropped it.
    std::string readName(std::int64_t thread);

    jvm::Jni jni_;
    jvm::Jvmti jvmti_;
    const hotspot::MethodIds& methods_;
    /// By thread, and the tick since which it has not moved.
    std::map<std::pair<std::int64_t, std::uint32_t>, std::string> names_;
};

} // namespace loomglass::agent
