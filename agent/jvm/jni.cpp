#include "agent/jvm/jni.h"

#include "agent/jvm/text.h"

#include <algorithm>

namespace loomglass::jvm {

void Jni::check(const char* step) const {
    if (env_->ExceptionCheck() == JNI_TRUE) {
        env_->ExceptionClear();
        throw Error(std::string("The JVM threw an exception at ") + step +
                    ". It may be out of memory, or a release that Loomglass does not know.");
    }
}

jclass Jni::initializedClass(const char* name) const {
    jclass classes = coreClass("java/lang/Class");
    jmethodID forName = checked(
        env_->GetStaticMethodID(classes, "forName",
                                "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;"),
        "forName");
    jobject found =
        checked(env_->CallStaticObjectMethod(
                    classes, forName, checked(env_->NewStringUTF(name), name), JNI_FALSE, nullptr),
                name);
    jclass unsafe = coreClass("jdk/internal/misc/Unsafe");
    const jboolean pending = env_->CallBooleanMethod(
        staticField(unsafe, "theUnsafe", "Ljdk/internal/misc/Unsafe;"),
        method(unsafe, "shouldBeInitialized", "(Ljava/lang/Class;)Z"), found);
    return checked(pending, name) == JNI_TRUE ? nullptr : static_cast<jclass>(found);
}

jfieldID Jni::optionalField(jclass owner, const char* name, const char* type) const {
    jfieldID id = env_->GetFieldID(owner, name, type);
    env_->ExceptionClear();
    return id;
}

jobject Jni::objectField(jobject object, const char* name, const char* type) const {
    return env_->GetObjectField(object, field(env_->GetObjectClass(object), name, type));
}

jobject Jni::staticField(jclass owner, const char* name, const char* type) const {
    return env_->GetStaticObjectField(owner,
                                      checked(env_->GetStaticFieldID(owner, name, type), name));
}

jint Jni::callInt(jobject object, const char* name) const {
    return checked(env_->CallIntMethod(object, method(env_->GetObjectClass(object), name, "()I")),
                   name);
}

jlong Jni::callLong(jobject object, const char* name) const {
    return checked(env_->CallLongMethod(object, method(env_->GetObjectClass(object), name, "()J")),
                   name);
}

std::string Jni::text(jobject string, jsize maxLength) const {
    auto* characters = static_cast<jstring>(string);
    const jsize length =
        string == nullptr ? 0 : std::min(env_->GetStringLength(characters), maxLength);
    if (length == 0) {
        return {};
    }
    std::u16string units(length, u'\0');
    env_->GetStringRegion(characters, 0, length, reinterpret_cast<jchar*>(units.data()));
    return checked(fromUtf16(units), "reading a string");
}

} // namespace loomglass::jvm
