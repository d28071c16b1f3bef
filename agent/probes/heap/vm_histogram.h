#pragma once

#include "agent/jvm/jvmti.h"

namespace loomglass::agent {

/// The JVM's own `GC.class_histogram`, which counts on all of the collector's threads. It tells
/// classes of one name apart, but does not say which is which.
class VmHistogram {
public:
    struct Row {
        /// The class's name, perhaps with its module in parentheses after it.
        std::string label;
        std::int64_t count = 0;
        std::int64_t bytes = 0;
    };

    /// At most, of the text.
    static constexpr std::size_t bytesPerClass = 400;

    VmHistogram(JavaVM* vm, jvm::Jvmti jvmti);

    /// False in a runtime without the module `jdk.management`.
    bool available() const { return execute_ != nullptr; }
    /// Pauses the target. The result is a string in its heap.
    jobject take(jvm::Jni jni, bool collectFirst) const;
    static std::vector<Row> parse(std::string_view text);

private:
    jstring (*execute_)(JNIEnv*, jobject, jstring) = nullptr;
};

} // namespace loomglass::agent
