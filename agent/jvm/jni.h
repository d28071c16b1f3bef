#pragma once

#include <jni.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace loomglass::jvm {

/// A JNI or JVMTI call has failed. No Java exception is left pending.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The current thread's JNI environment. What it returns is a local reference.
class Jni {
public:
    Jni(JNIEnv* env) : env_(env) {}

    JNIEnv* operator->() const { return env_; }

    /// Turns a pending Java exception into an `Error`.
    void check(const char* step) const;
    template <class Result>
    Result checked(Result result, const char* step) const {
        check(step);
        return result;
    }

    /// For classes that every JVM has initialised by the time it runs `main`. Takes `java/lang/X`.
    jclass coreClass(const char* name) const { return checked(env_->FindClass(name), name); }
    /// A JDK class, or null while it has not been initialised. JNI would initialise it, and so
    /// fix settings that the application has yet to make. Takes `java.lang.X`.
    jclass initializedClass(const char* name) const;

    jfieldID field(jclass owner, const char* name, const char* type) const {
        return checked(env_->GetFieldID(owner, name, type), name);
    }
    /// Null if this JDK has no such field.
    jfieldID optionalField(jclass owner, const char* name, const char* type) const;
    jmethodID method(jclass owner, const char* name, const char* type) const {
        return checked(env_->GetMethodID(owner, name, type), name);
    }

    /// These look the member up on every call, so they are for rare reads.
    jobject objectField(jobject object, const char* name, const char* type) const;
    jobject staticField(jclass owner, const char* name, const char* type) const;
    /// Calls a JDK method that takes nothing.
    jint callInt(jobject object, const char* name) const;
    jlong callLong(jobject object, const char* name) const;

    /// At most `maxLength` UTF-16 units of a string, as UTF-8; empty for null.
    std::string text(jobject string, jsize maxLength = 4096) const;

private:
    JNIEnv* env_;
};

/// Frees the local references that are made during its life.
class LocalFrame {
public:
    explicit LocalFrame(Jni jni, jint capacity = 64) : jni_(jni) {
        if (jni->PushLocalFrame(capacity) != JNI_OK) {
            jni->ExceptionClear();
            throw Error("The JVM has no room for more JNI references.");
        }
    }
    LocalFrame(const LocalFrame&) = delete;
    LocalFrame& operator=(const LocalFrame&) = delete;
    ~LocalFrame() { jni_->PopLocalFrame(nullptr); }

private:
    Jni jni_;
};

/// A reference that outlives local frames. Destroy it on a thread that the JVM knows.
template <bool weak>
class LastingRef {
public:
    LastingRef() = default;
    LastingRef(Jni jni, jobject object)
        : ref_(weak ? jni->NewWeakGlobalRef(object) : jni->NewGlobalRef(object)) {
        jni.check("a global reference");
        jni->GetJavaVM(&vm_);
    }
    LastingRef(LastingRef&& other) noexcept
        : ref_(std::exchange(other.ref_, nullptr)), vm_(other.vm_) {}
    LastingRef& operator=(LastingRef&& other) noexcept {
        std::swap(ref_, other.ref_);
        std::swap(vm_, other.vm_);
        return *this;
    }
    ~LastingRef() {
        JNIEnv* env = nullptr;
        if (ref_ != nullptr && vm_->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_8) == 0) {
            weak ? env->DeleteWeakGlobalRef(ref_) : env->DeleteGlobalRef(ref_);
        }
    }

    /// A weak one is only good for `IsSameObject` and `NewLocalRef`.
    jobject get() const { return ref_; }
    jclass asClass() const { return static_cast<jclass>(ref_); }
    explicit operator bool() const { return ref_ != nullptr; }

private:
    jobject ref_ = nullptr;
    JavaVM* vm_ = nullptr;
};

using GlobalRef = LastingRef<false>;
using WeakRef = LastingRef<true>;

} // namespace loomglass::jvm
