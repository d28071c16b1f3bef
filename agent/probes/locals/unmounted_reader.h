#pragma once

#include "agent/probes/locals/open_stack.h"
#include "agent/probes/locals/unmounted_hold.h"

namespace loomglass::agent {

/// What compiled code may have done to locals in this JVM.
struct JitLiberties {
    bool dropsLocals = true;
    bool removesObjects = true;
};

/// Reads all locals of unmounted virtual threads, with no capability. The values come from the
/// JDK's `LiveStackFrame`, and the methods from JVMTI, which knows versions of a redefined class.
class UnmountedReader {
public:
    /// Keeps each thread's hold to about a millisecond.
    static constexpr std::size_t batchSize = 32;

    UnmountedReader(const JavaView& java, MethodCache& methods, JitLiberties liberties);

    /// One for each thread; null where it could not be held. The threads are free again by then.
    std::vector<std::unique_ptr<OpenStack>> open(std::span<const jthread> threads);

private:
    class Walked;

    std::vector<std::vector<jvmtiFrameInfo>> tracesOf(std::span<const jthread> threads) const;
    jobject walk(jobject continuation) const;

    const JavaView& java_;
    const jvm::Jni jni_ = java_.jni;
    MethodCache& methods_;
    JitLiberties liberties_;
    UnmountedHold::Means holdMeans_{java_};

    jvm::GlobalRef liveFrame_{jni_, jni_.coreClass("java/lang/LiveStackFrame")};
    jvm::GlobalRef primitive_{jni_, jni_.coreClass("java/lang/LiveStackFrameInfo$PrimitiveSlot64")};
    jvm::GlobalRef buffer_{jni_, jni_.coreClass("java/util/stream/SpinedBuffer")};
    jvm::GlobalRef options_;
    jvm::GlobalRef scope_;
    jmethodID newWalker_;
    jmethodID innermost_;
    jmethodID forEach_;
    jmethodID newBuffer_;
    jmethodID count_;
    jmethodID get_;
    jfieldID locals_;
    jfieldID mode_;
    jfieldID bci_;
    jfieldID bits_;
};

} // namespace loomglass::agent
