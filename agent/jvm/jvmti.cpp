#include "agent/jvm/jvmti.h"

#include "agent/jvm/text.h"

namespace loomglass::jvm {

Jvmti::Jvmti(JavaVM* vm) {
    // JVMTI_VERSION would be that of the headers, which may be newer than the JVM.
    constexpr jint version21 = 0x30150000;
    if (vm->GetEnv(reinterpret_cast<void**>(&env_), version21) != JNI_OK) {
        throw Error("This JVM has no JVMTI 21.");
    }
    add({.can_support_virtual_threads = 1});
}

void Jvmti::check(jvmtiError error, const char* step) const {
    if (error == JVMTI_ERROR_NONE) {
        return;
    }
    if (error == JVMTI_ERROR_WRONG_PHASE) {
        throw Error("The JVM is shutting down.");
    }
    Allocated<char> name(*this);
    env_->GetErrorName(error, name.out());
    throw Error(std::string(step) + " failed with " +
                (name.get() != nullptr ? name.get() : std::to_string(error)) + ".");
}

std::string Jvmti::className(jclass type) const {
    Allocated<char> signature(*this);
    check(env_->GetClassSignature(type, signature.out(), nullptr), "GetClassSignature");
    return binaryName(signature.get());
}

std::uint32_t Jvmti::identityHash(jobject object) const {
    jint hash = 0;
    check(env_->GetObjectHashCode(object, &hash), "GetObjectHashCode");
    return hash;
}

std::string Jvmti::property(const char* name) const {
    Allocated<char> value(*this);
    return env_->GetSystemProperty(name, value.out()) == JVMTI_ERROR_NONE ? value.get() : "";
}

std::vector<jthread> Jvmti::platformThreads() const {
    Allocated<jthread> threads(*this);
    check(env_->GetAllThreads(threads.outCount(), threads.out()), "GetAllThreads");
    return {threads.items().begin(), threads.items().end()};
}

} // namespace loomglass::jvm
