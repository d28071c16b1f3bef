#pragma once

#include "agent/jvm/jvmti.h"

#include <optional>

namespace loomglass::jvm {

/// What a stack trace says about a method.
struct Method {
    static constexpr std::int32_t unknownLine = -1;
    static constexpr std::int32_t nativeLine = -2;

    std::string className;
    std::string name;
    /// Empty if the class does not say.
    std::string file;
    std::vector<jvmtiLineNumberEntry> lines;
    bool native = false;
    /// `Thread.getStackTrace` leaves it out.
    bool hidden = false;

    std::int32_t lineAt(jlocation bci) const;
};

/// Nothing if its class has been unloaded. JVMTI cannot tell which methods are hidden, so that is
/// judged by name. Needs the capabilities for line numbers and source file names.
std::optional<Method> describe(Jvmti jvmti, Jni jni, jmethodID id);

} // namespace loomglass::jvm
