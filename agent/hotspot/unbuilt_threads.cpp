#include "agent/hotspot/unbuilt_threads.h"

namespace loomglass::hotspot {

UnbuiltThreads::UnbuiltThreads(jvm::Jni jni, jvm::Jvmti jvmti) {
    // This class has no initialiser, so looking it up fixes no setting of the application's.
    jvm::Allocated<jmethodID> methods(jvmti);
    jvmti.check(jvmti->GetClassMethods(jni.coreClass("java/lang/ThreadBuilders"),
                                       methods.outCount(), methods.out()),
                "GetClassMethods");
    for (jmethodID method : methods.items()) {
        jvm::Allocated<char> name(jvmti);
        jvmti.check(jvmti->GetMethodName(method, name.out(), nullptr, nullptr), "GetMethodName");
        if (std::string_view(name.get()) == "newVirtualThread") {
            makers_.push_back(method);
        }
    }
    if (makers_.empty()) {
        throw jvm::Error("Loomglass does not know how to walk this JDK's heap safely.");
    }
}

} // namespace loomglass::hotspot
