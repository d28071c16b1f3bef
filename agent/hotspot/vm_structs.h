#pragma once

#include "agent/hotspot/memory.h"

#include <jni.h>

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace loomglass::hotspot {

/// This VM lacks something that a feature needs. The text says what.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The tables that HotSpot exports for debuggers. Names are like `Method::_constMethod`. What is
/// missing throws `Unsupported`.
class VmStructs {
public:
    explicit VmStructs(JavaVM* vm);

    bool has(std::string_view name) const { return entries_.contains(std::string(name)); }
    /// A field's offset, a static field's address, a type's size, or a constant.
    Address operator[](std::string_view name) const;

    template <class T>
    T staticValue(std::string_view name) const {
        return *reinterpret_cast<const T*>((*this)[name]);
    }

    /// A `-XX` switch; false if this VM has no such switch.
    bool flag(std::string_view name) const;
    /// One that the VM's library exports.
    void* function(const char* name) const;

private:
    void* library_ = nullptr;
    std::unordered_map<std::string, Address> entries_;
};

} // namespace loomglass::hotspot
