#pragma once

#include "agent/jvm/jni_heap.h"
#include "agent/probes/census/java_fields.h"

namespace loomglass::agent {

/// The worker's means of reading the JDK's threads.
struct JavaView {
    JavaView(jvm::Jni jni, jvm::Jvmti jvmti) : jni(jni), jvmti(jvmti) {}

    /// Notices when the application has begun to use virtual threads.
    void lookForVirtualThreads() {
        if (!virtualThread) {
            virtualThread = VirtualThreadFields::find(jni, unsafe);
        }
    }

    /// 0 for null.
    std::int64_t idOf(jobject object) const {
        return object == nullptr ? 0 : heap.int64(object, thread.id);
    }
    bool isVirtual(jthread object) const { return heap.object(object, thread.holder) == nullptr; }

    const jvm::Jni jni;
    const jvm::Jvmti jvmti;
    const jvm::Unsafe unsafe{jni};
    const jvm::JniHeap heap{jni, unsafe};
    const ThreadFields thread{jni, unsafe};
    const MapFields map{jni, unsafe};
    std::optional<VirtualThreadFields> virtualThread;
};

} // namespace loomglass::agent
