#include "agent/probes/locals/open_stack.h"

#include "agent/probes/stops/debugger.h"

#include <fmt/core.h>

namespace loomglass::agent {

OpenStack::OpenStack(MethodCache& methods, std::span<const jvmtiFrameInfo> trace) {
    for (jint depth = 0; depth < std::ssize(trace); ++depth) {
        const auto [method, location] = trace[depth];
        if (auto facts = methods[method]; !facts->method().hidden) {
            // A synchronized method that waits to be entered is at -1.
            frames.push_back({std::move(facts), method, std::max<jlocation>(location, 0), depth});
        }
    }
    if (std::ssize(trace) == deepest) {
        note = "The stack is too deep to read whole: its outermost frames are missing. ";
    }
}

std::size_t OpenStack::locate(const wire::locals::Place* place) const {
    wire::locals::PlaceT wanted;
    if (place != nullptr) {
        place->UnPackTo(&wanted);
    }
    const std::int64_t size = std::ssize(frames);
    const std::int64_t depth =
        wanted.depth + (wanted.stack_size > 0 ? size - wanted.stack_size : 0);
    const bool exists = wanted.depth >= 0 && depth >= 0 && depth < size;
    if (!wanted.class_name.empty() &&
        (!exists || frames[depth].facts->method().className != wanted.class_name ||
         frames[depth].facts->method().name != wanted.method)) {
        throw std::runtime_error("The thread has left this frame.");
    }
    if (!exists) {
        throw std::runtime_error(
            fmt::format("There is no frame {}: the thread has {} frames.", wanted.depth, size));
    }
    return depth;
}

std::vector<jvmtiFrameInfo> traceOf(jvm::Jvmti jvmti, jthread thread) {
    std::vector<jvmtiFrameInfo> trace(OpenStack::deepest);
    jint count = 0;
    const jvmtiError error =
        jvmti->GetStackTrace(thread, 0, OpenStack::deepest, trace.data(), &count);
    if (error == JVMTI_ERROR_THREAD_NOT_ALIVE) {
        throw ThreadEnded();
    }
    jvmti.check(error, "GetStackTrace");
    return {trace.begin(), trace.begin() + count};
}

jvalue narrowedFromInt(char kind, jint value) {
    switch (kind) {
    case 'Z':
        return {.z = static_cast<jboolean>(value != 0)};
    case 'B':
        return {.b = static_cast<jbyte>(value)};
    case 'C':
        return {.c = static_cast<jchar>(value)};
    case 'S':
        return {.s = static_cast<jshort>(value)};
    default:
        return {.i = value};
    }
}

} // namespace loomglass::agent
