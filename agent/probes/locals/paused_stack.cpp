#include "agent/probes/locals/paused_stack.h"

#include "agent/probes/locals/java_text.h"

#include <fmt/core.h>

namespace loomglass::agent {

SlotValue PausedStack::read(std::size_t depth, const Local& local) {
    const OpenFrame& frame = frames[depth];
    const char kind = local.kind();
    const auto get = [&](auto getter, auto& target) {
        return (jvmti_.operator->()->*getter)(thread_, frame.jvmtiDepth, local.slot, &target);
    };
    jvalue value{};
    const jvmtiError error = isReference(kind) ? get(&jvmtiEnv::GetLocalObject, value.l)
                             : kind == 'J'     ? get(&jvmtiEnv::GetLocalLong, value.j)
                             : kind == 'D'     ? get(&jvmtiEnv::GetLocalDouble, value.d)
                             : kind == 'F'     ? get(&jvmtiEnv::GetLocalFloat, value.f)
                                               : get(&jvmtiEnv::GetLocalInt, value.i);
    if (error != JVMTI_ERROR_NONE) {
        return {.unavailable = "the JVM does not give this slot"};
    }
    if (isReference(kind) && value.l == nullptr && removesObjects_ &&
        frame.facts->mayHaveBeenCompiled()) {
        return {.unavailable = "null, or an object that was optimised away"};
    }
    return {isReference(kind) || isWide(kind) || kind == 'F' ? value
                                                             : narrowedFromInt(kind, value.i)};
}

const Local& PausedStack::variableAt(const OpenFrame& frame, int slot) const {
    if (frame.facts->method().native) {
        throw std::runtime_error(frame.facts->noteAt(frame.bci));
    }
    for (const Local& local : frame.locals()) {
        if (local.slot == slot) {
            return local;
        }
        if (isWide(local.kind()) && local.slot + 1 == slot) {
            throw std::runtime_error(fmt::format("Slot {} is the second half of the {} {}.", slot,
                                                 typeName(local.descriptor), local.name));
        }
    }
    throw std::runtime_error(fmt::format("The frame has no variable in slot {}.", slot));
}

jvmtiError PausedStack::store(const OpenFrame& frame, const Local& local, std::string_view literal,
                              jobject object) {
    const auto set = [&](auto setter, auto value) {
        return (jvmti_.operator->()->*setter)(thread_, frame.jvmtiDepth, local.slot, value);
    };
    const char kind = local.kind();
    if (isReference(kind)) {
        if (object == nullptr && literal != "null") {
            const std::u16string units = parseQuoted(literal);
            object = jni_.checked(jni_->NewString(reinterpret_cast<const jchar*>(units.data()),
                                                  static_cast<jsize>(units.size())),
                                  "making a string");
        }
        // The JVM checks the type against the table of names. A wrong one would corrupt it.
        if (object != nullptr && !frame.facts->hasNames()) {
            throw std::runtime_error("Without javac -g the type of this slot cannot be checked, "
                                     "so it can only be set to null.");
        }
        return set(&jvmtiEnv::SetLocalObject, object);
    }
    if (object != nullptr) {
        return JVMTI_ERROR_TYPE_MISMATCH;
    }
    const jvalue value = parsePrimitive(kind, literal);
    switch (kind) {
    case 'J':
        return set(&jvmtiEnv::SetLocalLong, value.j);
    case 'D':
        return set(&jvmtiEnv::SetLocalDouble, value.d);
    case 'F':
        return set(&jvmtiEnv::SetLocalFloat, value.f);
    default:
        return set(&jvmtiEnv::SetLocalInt, kind == 'Z'   ? value.z
                                           : kind == 'B' ? value.b
                                           : kind == 'C' ? value.c
                                           : kind == 'S' ? value.s
                                                         : value.i);
    }
}

void PausedStack::assign(std::size_t depth, int slot, std::string_view literal, jobject object) {
    const Local& local = variableAt(frames[depth], slot);
    if (local.name == "this") {
        throw std::runtime_error("A method's `this` cannot be changed.");
    }
    const jvmtiError error = store(frames[depth], local, literal, object);
    if (error == JVMTI_ERROR_TYPE_MISMATCH) {
        throw std::runtime_error(fmt::format(
            "That is no value of the type {}.",
            typeName(local.descriptor.empty() ? "Ljava/lang/Object;" : local.descriptor)));
    }
    if (error == JVMTI_ERROR_OPAQUE_FRAME) {
        throw std::runtime_error("The JVM changes a virtual thread's locals only in its top frame, "
                                 "at a breakpoint or after a step.");
    }
    jvmti_.check(error, "Setting the local");
}

} // namespace loomglass::agent
