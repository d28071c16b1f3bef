#pragma once

#include "agent/jvm/jvmti.h"

namespace loomglass::hotspot {

/// A reference in a frame of a thread that is on a CPU or a carrier.
struct StackRoot {
    jvmtiHeapReferenceInfoStackLocal at;
    jlong tag = 0;
    /// A local reference.
    jobject object = nullptr;

    bool isIn(const jvmtiFrameInfo& frame) const {
        return frame.method == at.method && frame.location == at.location;
    }
};

/// Up to `most` of them, as the JVM reports them among the heap's roots, in one short pause.
/// `jvmti` can tag objects, and has no tags.
std::vector<StackRoot> stackRootsOf(jvm::Jni jni, jvm::Jvmti jvmti, std::int64_t thread,
                                    std::size_t most);

} // namespace loomglass::hotspot
