#pragma once

#include "agent/probes/trace/thread_trace.h"

#include <map>

namespace loomglass::agent {

/// Switches JVMTI's events on for single threads, and takes each to that thread's trace.
///
/// It asks for method exits and never for frame pops: JDK 21 cannot cancel such a request, which
/// keeps its thread interpreted, and the JVM drops it when a raw continuation yields.
class TraceEvents {
public:
    /// In full mode, `jvmti` has the capabilities for method events. It takes that one's callbacks.
    TraceEvents(jvm::Jvmti jvmti, jfieldID threadId);

    jvm::Jvmti jvmti() const { return jvmti_; }

    /// Both are safe on any thread that the JVM knows. `follow` throws if that thread is traced.
    void follow(jthread thread, std::int64_t id, bool isVirtual,
                const std::shared_ptr<ThreadTrace>& trace);
    /// The thread returns to compiled code.
    void unfollow(jthread thread, std::int64_t id, const ThreadTrace& trace);

private:
    std::shared_ptr<ThreadTrace> find(std::int64_t id);
    template <class Step>
    static void dispatch(jvm::Jvmti jvmti, jvm::Jni jni, jthread thread, Step step) noexcept;
    static void mounted(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept;
    static void unmounted(jvmtiEnv* env, JNIEnv* jni, jthread thread) noexcept;

    jvm::Jvmti jvmti_;
    jfieldID threadId_;
    MountEvents mounts_{jvmti_, MountEvents::adapt<mounted>, MountEvents::adapt<unmounted>};
    std::mutex mutex_;
    std::map<std::int64_t, std::shared_ptr<ThreadTrace>> traces_;
};

} // namespace loomglass::agent
