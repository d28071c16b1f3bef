#pragma once

#include "agent/jvm/jni.h"

#include <jvmti.h>

#include <span>
#include <vector>

namespace loomglass::jvm {

/// One JVMTI environment, with its own capabilities, callbacks and tags. It is never disposed of,
/// because a callback may be on its way at any time.
class Jvmti {
public:
    /// Makes a new one that knows virtual threads.
    explicit Jvmti(JavaVM* vm);
    Jvmti(jvmtiEnv* env) : env_(env) {}

    jvmtiEnv* operator->() const { return env_; }

    /// Throws an `Error` that names the step and the JVMTI error.
    void check(jvmtiError error, const char* step) const;

    void add(const jvmtiCapabilities& capabilities) const {
        check(env_->AddCapabilities(&capabilities), "AddCapabilities");
    }
    void setCallbacks(const jvmtiEventCallbacks& callbacks) const {
        check(env_->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
    }
    void notify(jvmtiEvent event, bool on, jthread thread = nullptr) const {
        check(env_->SetEventNotificationMode(on ? JVMTI_ENABLE : JVMTI_DISABLE, event, thread),
              "SetEventNotificationMode");
    }

    /// Callbacks get their environment and nothing else; this is how they find their owner.
    void setOwner(void* owner) const { check(env_->SetEnvironmentLocalStorage(owner), "owner"); }
    template <class Owner>
    Owner& owner() const {
        void* owner = nullptr;
        env_->GetEnvironmentLocalStorage(&owner);
        return *static_cast<Owner*>(owner);
    }

    /// As `Class.getName` gives it.
    std::string className(jclass type) const;
    std::uint32_t identityHash(jobject object) const;
    /// Empty if it is not set.
    std::string property(const char* name) const;
    /// As local references.
    std::vector<jthread> platformThreads() const;

private:
    jvmtiEnv* env_ = nullptr;
};

/// Memory that a JVMTI function allocates for its result.
template <class T>
class Allocated {
public:
    explicit Allocated(Jvmti jvmti) : jvmti_(jvmti) {}
    Allocated(const Allocated&) = delete;
    Allocated& operator=(const Allocated&) = delete;
    ~Allocated() { jvmti_->Deallocate(reinterpret_cast<unsigned char*>(data_)); }

    T** out() { return &data_; }
    jint* outCount() { return &count_; }

    T* get() const { return data_; }
    std::span<T> items() const { return {data_, static_cast<std::size_t>(count_)}; }

private:
    Jvmti jvmti_;
    T* data_ = nullptr;
    jint count_ = 0;
};

} // namespace loomglass::jvm
