#pragma once

#include "agent/hotspot/metadata.h"

namespace loomglass::hotspot {

/// Describes the methods of a stack that may have moved on since it was taken.
///
/// Code that a redefinition has replaced gets an id of its own. Up to JDK 21.0.2 that id outlives
/// the code, and the JVM crashes if it is then asked about it (JDK-8313816).
class MethodIds {
public:
    /// `jvmti` needs the capabilities that `jvm::describe` does.
    MethodIds(const VmStructs& structs, jvm::Jni jni, jvm::Jvmti jvmti);

    /// If so, it must not be given to JVMTI.
    bool mayDangle(jmethodID id) const;
    /// Nothing if the method is gone.
    std::optional<jvm::Method> describe(jmethodID id) const;

private:
    enum class Code : std::uint8_t { Current, Replaced, Gone };

    Code codeOf(jmethodID id) const;

    const VmStructs& structs_;
    jvm::Jni jni_;
    jvm::Jvmti jvmti_;
    /// Only on a JDK that has the fault.
    std::optional<Metadata> metadata_;
};

} // namespace loomglass::hotspot
