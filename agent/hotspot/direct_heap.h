#pragma once

#include "agent/hotspot/objects.h"
#include "agent/jvm/text.h"
#include "agent/jvm/unsafe.h"

#include <algorithm>
#include <atomic>

namespace loomglass::hotspot {

/// Reads Java objects with plain loads, some fifteen times faster than `jvm::JniHeap`, whose
/// interface it has. G1 moves and frees objects only in pauses and needs no barrier on a load, so
/// under G1 a `Ref` is good for as long as `jvm::Collections::holdOff` is held, and no longer.
class DirectHeap {
public:
    using Ref = const std::byte*;

    static bool suits(const VmStructs& structs) { return structs.flag("UseG1GC"); }

    DirectHeap(const VmStructs& structs, const jvm::Unsafe& unsafe, jvm::Jni jni)
        : layout_(structs),
          objectArrayBase_(unsafe.arrayBase("[Ljava/lang/Object;")),
          byteArrayBase_(unsafe.arrayBase("[B")),
          lengthOffset_(layout_.klassInHeader != 0 ? 8
                        : layout_.compressedKlass  ? 12
                                                   : 16),
          stringValue_(unsafe.field(jni.coreClass("java/lang/String"), "value", "[B")),
          stringCoder_(unsafe.field(jni.coreClass("java/lang/String"), "coder", "B")) {}

    /// A handle is the address of a slot, with its kind in the lowest bits.
    static Ref resolve(jobject handle) {
        const Address slot = reinterpret_cast<Address>(handle) & ~Address{3};
        return slot == 0 ? nullptr : load<Ref>(reinterpret_cast<Ref>(slot), 0);
    }
    /// Makes one of our own local references refer to `object`, so that JNI can go on with it.
    static void assign(jobject local, Ref object) {
        std::atomic_ref(*reinterpret_cast<Ref*>(local)).store(object, std::memory_order_relaxed);
    }

    Ref object(Ref owner, jvm::Field field) const { return reference(owner, field.offset); }
    static std::int32_t int32(Ref owner, jvm::Field field) {
        return load<std::int32_t>(owner, field.offset);
    }
    static std::int64_t int64(Ref owner, jvm::Field field) {
        return load<std::int64_t>(owner, field.offset);
    }
    std::int32_t length(Ref array) const { return load<std::int32_t>(array, lengthOffset_); }
    Ref element(Ref array, std::size_t index) const {
        return reference(array, objectArrayBase_ + index * (layout_.compressed ? 4 : 8));
    }
    static bool same(Ref a, Ref b) { return a == b; }
    std::uint32_t knownHash(Ref object) const { return layout_.hashOf(load<Address>(object, 0)); }

    static void copy(Ref object, std::size_t offset, std::span<std::byte> target) {
        std::memcpy(target.data(), object + offset, target.size());
    }
    static bool holds(Ref object, std::size_t offset, std::span<const std::byte> bytes) {
        return std::memcmp(bytes.data(), object + offset, bytes.size()) == 0;
    }

    /// The result points into the heap or into `buffer`.
    std::string_view text(Ref string, std::int32_t maxLength, std::string& buffer) const {
        const Ref value = object(string, stringValue_);
        const auto* bytes = reinterpret_cast<const char*>(value + byteArrayBase_);
        if (load<std::int8_t>(string, stringCoder_.offset) != 0) {
            const std::size_t units = std::min(length(value) / 2, maxLength);
            return buffer = jvm::fromUtf16({reinterpret_cast<const char16_t*>(bytes), units});
        }
        const std::string_view latin1(bytes, std::min(length(value), maxLength));
        const bool ascii = std::ranges::all_of(latin1, [](unsigned char c) { return c < 0x80; });
        return ascii ? latin1 : buffer = jvm::fromLatin1(latin1);
    }

    /// Any address will do, since a prefetch cannot fault.
    static void prefetch(Ref object, std::size_t offset = 0, std::size_t bytes = 1) {
        for (std::size_t done = 0; done < bytes; done += 64) {
            __builtin_prefetch(
                reinterpret_cast<void*>(reinterpret_cast<Address>(object) + offset + done));
        }
    }
    void prefetchText(Ref string) const { prefetch(object(string, stringValue_)); }

private:
    template <class T>
    static T load(Ref object, std::size_t offset) {
        return __atomic_load_n(reinterpret_cast<const T*>(object + offset), __ATOMIC_ACQUIRE);
    }

    Ref reference(Ref object, std::size_t offset) const {
        return reinterpret_cast<Ref>(layout_.compressed
                                         ? layout_.decode(load<std::uint32_t>(object, offset))
                                         : load<Address>(object, offset));
    }

    ObjectLayout layout_;
    std::size_t objectArrayBase_;
    std::size_t byteArrayBase_;
    std::size_t lengthOffset_;
    jvm::Field stringValue_;
    jvm::Field stringCoder_;
};

} // namespace loomglass::hotspot
