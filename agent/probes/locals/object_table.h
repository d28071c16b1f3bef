#pragma once

#include "agent/jvm/jvmti.h"

#include <map>
#include <unordered_map>

namespace loomglass::agent {

using ObjectHandle = std::uint64_t;

/// The objects that one client has been shown. It holds them weakly, and forgets the oldest.
class ObjectTable {
public:
    ObjectTable(jvm::Jni jni, jvm::Jvmti jvmti) : jni_(jni), jvmti_(jvmti) {}

    /// The same object gets the same handle; null gets 0.
    ObjectHandle handleOf(jobject object);
    /// A local reference. Throws, with a sentence for users, if the object is gone.
    jobject find(ObjectHandle handle) const;

private:
    static constexpr std::size_t capacity = 100'000;

    struct Entry {
        jvm::WeakRef object;
        std::uint32_t hash = 0;
    };

    void forgetOldest();

    jvm::Jni jni_;
    jvm::Jvmti jvmti_;
    std::map<ObjectHandle, Entry> entries_;
    std::unordered_multimap<std::uint32_t, ObjectHandle> byHash_;
    ObjectHandle last_ = 0;
};

} // namespace loomglass::agent
