#include "agent/probes/heap/root_names.h"

namespace loomglass::agent {

RootNames::RootNames(const WalkMeans& means, JvmtiStacks& stacks)
    : means_(means), stacks_(stacks), byId_(means.classes.idLimit()) {
    for (const LoadedClass& each : means.loaded) {
        byId_[each.info->id] = each;
    }
    stacks_.forgetMethods();
}

std::string RootNames::className(ClassId type) const {
    return byId_[type].info != nullptr ? byId_[type].info->name
                                       : "(a class that has just been loaded)";
}

std::string RootNames::fieldName(ClassId type, jint index) {
    const auto [names, isNew] = fields_.try_emplace(type);
    if (isNew && byId_[type].type != nullptr) {
        names->second = means_.classes.fieldNames(means_.jni, byId_[type].type);
    }
    return index >= 0 && index < std::ssize(names->second) ? names->second[index] : "(unknown)";
}

RootNames::Frame RootNames::frameOf(const StackPlace& place) {
    const jvmtiFrameInfo info{place.method, place.bci};
    const JvmtiStack stack = place.method != nullptr ? stacks_.resolve({&info, 1}) : JvmtiStack();
    if (stack.activations.empty()) {
        return {};
    }
    const jvm::Method& method = stack.activations.front().body->method;
    const bool hasLine = place.bci >= 0 || method.native;
    return {{.class_name = method.className,
             .method = method.name,
             .file = method.file,
             .line = hasLine ? method.lineAt(place.bci) : jvm::Method::unknownLine},
            method.hidden};
}

} // namespace loomglass::agent
