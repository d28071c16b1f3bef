#pragma once

#include "agent/jvm/jvmti.h"

#include <algorithm>

namespace loomglass::hotspot {

/// The walk was given up with no harm done, and another may well succeed.
struct ThreadIsBeingBuilt : jvm::Error {
    ThreadIsBeingBuilt()
        : Error("A virtual thread is being constructed all the time, and the JVM can crash if a "
                "walk meets one. Try again.") {}
};

/// From JDK 22 on, a walk crashes the JVM if it visits a `VirtualThread` whose constructor has not
/// finished. Only the stack of its maker leads to one, and a stack is reported whole before any of
/// its objects is visited, so a walk that ends at the maker's frame is safe.
class UnbuiltThreads {
public:
    /// Throws on a JDK that makes its threads elsewhere.
    UnbuiltThreads(jvm::Jni jni, jvm::Jvmti jvmti);

    /// Call it with each reference that a walk reports.
    void throwIfLeadsToOne(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info) const {
        if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL &&
            std::ranges::count(makers_, info->stack_local.method) != 0) {
            throw ThreadIsBeingBuilt();
        }
    }

private:
    std::vector<jmethodID> makers_;
};

} // namespace loomglass::hotspot
