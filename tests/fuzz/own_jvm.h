#pragma once

#include "agent/jvm/jni.h"

namespace loomglass::fuzz {

/// A JVM in this process, so that sanitizers and coverage reach the agent, which is loaded in full
/// mode. It runs `ParkedThreads`, and ends with the process.
struct OwnJvm {
    /// Starts it on the first call. Only that thread may use `jni`.
    static const OwnJvm& get();

    JavaVM* vm;
    jvm::Jni jni;
    jobjectArray parkedThreads;
};

} // namespace loomglass::fuzz
