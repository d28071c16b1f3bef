#pragma once

#include "agent/jvm/jni.h"

#include <cstddef>
#include <span>

namespace loomglass::jvm {

/// An instance field, for both ways of reading it.
struct Field {
    jfieldID id = nullptr;
    std::int32_t offset = 0;
};

/// The parts of `jdk.internal.misc.Unsafe` that only read.
class Unsafe {
public:
    explicit Unsafe(Jni jni);

    Field field(jclass owner, const char* name, const char* type) const;
    /// Where the elements start in an array of a type such as `[B`.
    std::int32_t arrayBase(const char* arrayType) const;
    /// Safe from the collector. The caller answers for the bounds.
    void copy(jobject object, std::size_t offset, std::span<std::byte> target) const;

private:
    Jni jni_;
    GlobalRef type_;
    GlobalRef instance_;
    jmethodID copyMemory_;
};

} // namespace loomglass::jvm
