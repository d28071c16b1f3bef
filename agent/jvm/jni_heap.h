#pragma once

#include "agent/jvm/unsafe.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace loomglass::jvm {

/// Reads Java objects through JNI, under any collector. Code that is written against this interface
/// also runs on `hotspot::DirectHeap`. Every `Ref` is a new local reference.
class JniHeap {
public:
    using Ref = jobject;

    JniHeap(Jni jni, const Unsafe& unsafe) : jni_(jni), unsafe_(unsafe) {}

    Ref object(Ref owner, Field field) const { return jni_->GetObjectField(owner, field.id); }
    std::int32_t int32(Ref owner, Field field) const { return jni_->GetIntField(owner, field.id); }
    std::int64_t int64(Ref owner, Field field) const { return jni_->GetLongField(owner, field.id); }
    std::int32_t length(Ref array) const {
        return jni_->GetArrayLength(static_cast<jarray>(array));
    }
    Ref element(Ref array, std::size_t index) const {
        return jni_->GetObjectArrayElement(static_cast<jobjectArray>(array),
                                           static_cast<jsize>(index));
    }
    bool same(Ref a, Ref b) const {
        return a == nullptr || b == nullptr ? a == b : jni_->IsSameObject(a, b) == JNI_TRUE;
    }

    void copy(Ref object, std::size_t offset, std::span<std::byte> target) const {
        unsafe_.copy(object, offset, target);
    }
    /// Whether the object has these bytes at that offset.
    bool holds(Ref object, std::size_t offset, std::span<const std::byte> bytes) const {
        scratch_.resize(std::max(scratch_.size(), bytes.size()));
        copy(object, offset, std::span(scratch_).first(bytes.size()));
        return std::memcmp(bytes.data(), scratch_.data(), bytes.size()) == 0;
    }

    std::string_view text(Ref string, std::int32_t maxLength, std::string& buffer) const {
        return buffer = jni_.text(string, maxLength);
    }

    /// In HotSpot a local reference is a slot with the object's address. That may be stale by now,
    /// which does a prefetch no harm.
    static void prefetch(Ref object, std::size_t offset = 0, std::size_t bytes = 1) {
        for (std::size_t done = 0; object != nullptr && done < bytes; done += 64) {
            const auto address =
                __atomic_load_n(reinterpret_cast<std::uintptr_t*>(object), __ATOMIC_RELAXED);
            __builtin_prefetch(reinterpret_cast<void*>(address + offset + done));
        }
    }

private:
    Jni jni_;
    const Unsafe& unsafe_;
    mutable std::vector<std::byte> scratch_;
};

} // namespace loomglass::jvm
