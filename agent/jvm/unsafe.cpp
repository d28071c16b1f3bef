#include "agent/jvm/unsafe.h"

#include <array>

namespace loomglass::jvm {

Unsafe::Unsafe(Jni jni)
    : jni_(jni),
      type_(jni, jni.coreClass("jdk/internal/misc/Unsafe")),
      instance_(jni, jni.staticField(type_.asClass(), "theUnsafe", "Ljdk/internal/misc/Unsafe;")),
      copyMemory_(jni.method(type_.asClass(), "copyMemory0",
                             "(Ljava/lang/Object;JLjava/lang/Object;JJ)V")) {}

Field Unsafe::field(jclass owner, const char* name, const char* type) const {
    const LocalFrame frame(jni_);
    jfieldID id = jni_.field(owner, name, type);
    const jlong offset = jni_->CallLongMethod(
        instance_.get(),
        jni_.method(type_.asClass(), "objectFieldOffset", "(Ljava/lang/Class;Ljava/lang/String;)J"),
        owner, jni_.checked(jni_->NewStringUTF(name), name));
    return {id, static_cast<std::int32_t>(jni_.checked(offset, name))};
}

std::int32_t Unsafe::arrayBase(const char* arrayType) const {
    const LocalFrame frame(jni_);
    const jint base = jni_->CallIntMethod(
        instance_.get(), jni_.method(type_.asClass(), "arrayBaseOffset0", "(Ljava/lang/Class;)I"),
        jni_.coreClass(arrayType));
    return jni_.checked(base, "arrayBaseOffset0");
}

void Unsafe::copy(jobject object, std::size_t offset, std::span<std::byte> target) const {
    const std::array<jvalue, 5> arguments{{{.l = object},
                                           {.j = static_cast<jlong>(offset)},
                                           {.l = nullptr},
                                           {.j = reinterpret_cast<jlong>(target.data())},
                                           {.j = static_cast<jlong>(target.size())}}};
    jni_->CallNonvirtualVoidMethodA(instance_.get(), type_.asClass(), copyMemory_,
                                    arguments.data());
    jni_.check("copyMemory0");
}

} // namespace loomglass::jvm
