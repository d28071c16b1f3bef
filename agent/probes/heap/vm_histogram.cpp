#include "agent/probes/heap/vm_histogram.h"

#include <dlfcn.h>

#include <sstream>

namespace loomglass::agent {

VmHistogram::VmHistogram(JavaVM* vm, jvm::Jvmti jvmti) {
    // This is the native half of the DiagnosticCommand bean. Called directly, it loads no class.
    const std::string path = jvmti.property("java.home") + "/lib/libmanagement_ext.so";
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* onLoad = library != nullptr ? dlsym(library, "JNI_OnLoad") : nullptr;
    if (onLoad != nullptr && reinterpret_cast<jint (*)(JavaVM*, void*)>(onLoad)(vm, nullptr) > 0) {
        execute_ = reinterpret_cast<decltype(execute_)>(dlsym(
            library,
            "Java_com_sun_management_internal_DiagnosticCommandImpl_executeDiagnosticCommand"));
    }
}

jobject VmHistogram::take(jvm::Jni jni, bool collectFirst) const {
    const char* command = collectFirst ? "GC.class_histogram" : "GC.class_histogram -all";
    jstring words = jni.checked(jni->NewStringUTF(command), command);
    return jni.checked(execute_(jni.operator->(), nullptr, words), command);
}

std::vector<VmHistogram::Row> VmHistogram::parse(std::string_view text) {
    // "   1:          5000      327760000  [B (java.base@21.0.2)"
    std::istringstream lines{std::string(text)};
    std::vector<Row> rows;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::size_t rank = 0;
        char colon = 0;
        Row row;
        if (words >> rank >> colon >> row.count >> row.bytes && rank == rows.size() + 1 &&
            colon == ':' && std::getline(words.ignore(2), row.label)) {
            rows.push_back(std::move(row));
        } else if (line.starts_with("Total ")) {
            return rows;
        }
    }
    throw jvm::Error("The JVM could not count its heap. It may be short of native memory.");
}

} // namespace loomglass::agent
