#include "agent/hotspot/method_ids.h"

#include "agent/hotspot/release.h"

namespace loomglass::hotspot {

MethodIds::MethodIds(const VmStructs& structs, jvm::Jni jni, jvm::Jvmti jvmti)
    : structs_(structs), jni_(jni), jvmti_(jvmti) {
    if (Release(structs).methodIdsDangle()) {
        metadata_.emplace(structs, jni);
    }
}

MethodIds::Code MethodIds::codeOf(jmethodID id) const try {
    const Address method = Metadata::methodOf(id);
    const Address holder = metadata_->holderOf(method);
    const auto number =
        read<std::uint16_t>(read<Address>(method + structs_["Method::_constMethod"]) +
                            structs_["ConstMethod::_method_idnum"]);
    // A class has its ids by number, after their count. Reused memory does not lead back to `id`.
    const auto ids = read<Address>(holder + structs_["InstanceKlass::_methods_jmethod_ids"]);
    if (read<jmethodID>(ids + (number + 1) * sizeof(Address)) != id) {
        return Code::Gone;
    }
    // An array starts with its length. Replaced code is numbered past that of the current methods.
    const auto methods = read<Address>(holder + structs_["InstanceKlass::_methods"]);
    return number < read<std::int32_t>(methods) ? Code::Current : Code::Replaced;
} catch (const Unreadable&) {
    return Code::Gone;
}

bool MethodIds::mayDangle(jmethodID id) const {
    // A redefinition may free what the first look is reading.
    return metadata_ && codeOf(id) != Code::Current && codeOf(id) != Code::Current;
}

std::optional<jvm::Method> MethodIds::describe(jmethodID id) const {
    if (!mayDangle(id)) {
        return jvm::describe(jvmti_, jni_, id);
    }
    try {
        jvm::Method method = metadata_->body(Metadata::methodOf(id)).method;
        return codeOf(id) == Code::Replaced ? std::optional(std::move(method)) : std::nullopt;
    } catch (const Unreadable&) {
        return std::nullopt;
    }
}

} // namespace loomglass::hotspot
