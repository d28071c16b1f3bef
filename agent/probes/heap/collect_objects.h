#pragma once

#include "agent/probes/heap/class_table.h"
#include "agent/probes/heap/heap_walk.h"

// Finds the objects for a new tag set. Each way pauses the target once, and refuses past
// `maxTagged`.

namespace loomglass::agent {

/// What every walk works with. It lasts for one command.
struct WalkMeans {
    JavaVM* vm;
    jvm::Jni jni;
    const Request& request;
    ClassTable& classes;
    std::vector<LoadedClass> loaded = classes.loaded(jni);

    /// `Thread.threadId` of the worker, whose JNI references a walk reports like any other's.
    std::int64_t workerId() const;
    /// By class id, the field that a walk must not follow, or -1.
    std::vector<jint> referentIndexes() const;
};

struct CollectedObjects {
    /// Local references.
    std::vector<jobject> objects;
    wire::HeapPause pause;
};

/// Garbage that has not been collected is among them.
CollectedObjects instancesOf(const WalkMeans& means, std::span<const LoadedClass> types);

/// The starting objects and all that they reach, but not through a hub or a weak reference. For a
/// thread that includes its stack. The pause grows with what is found, and not with the heap.
CollectedObjects reachableFrom(const WalkMeans& means, std::span<const jobject> starts);

} // namespace loomglass::agent
