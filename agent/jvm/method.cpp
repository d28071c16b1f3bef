#include "agent/jvm/method.h"

#include "agent/jvm/text.h"

#include <algorithm>
#include <array>

namespace loomglass::jvm {
namespace {

bool isHiddenByName(const Method& method) {
    constexpr auto prefixes = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"jdk.internal.vm.Continuation", "enter"},
        {"jdk.internal.vm.Continuation", "yield"},
        {"jdk.internal.vm.Continuation", "doYield"},
        {"jdk.internal.vm.ScopedValueContainer", "runWithout"},
        {"java.lang.Thread", "runWith"},
        {"java.lang.ScopedValue", "runWith"},
        {"java.lang.VirtualThread", "yieldContinuation"},
        {"java.lang.VirtualThread$VThreadContinuation$", "run"},
        {"jdk.internal.reflect.DirectMethodHandleAccessor", "invokeImpl"},
    });
    return method.className.find("/0x") != std::string::npos ||
           (method.className.starts_with("java.lang.invoke.") &&
            method.className.ends_with("$Holder")) ||
           std::ranges::any_of(prefixes, [&](const auto& prefix) {
               return method.className.starts_with(prefix.first) &&
                      method.name.starts_with(prefix.second);
           });
}

} // namespace

std::int32_t Method::lineAt(jlocation bci) const {
    if (native) {
        return nativeLine;
    }
    // A synchronized method that waits to be entered is at -1. The table need not be sorted.
    bci = std::max<jlocation>(bci, 0);
    jvmtiLineNumberEntry best{0, unknownLine};
    for (const jvmtiLineNumberEntry& entry : lines) {
        if (entry.start_location == bci) {
            return entry.line_number;
        }
        if (entry.start_location < bci && entry.start_location >= best.start_location) {
            best = entry;
        }
    }
    return best.line_number;
}

std::optional<Method> describe(Jvmti jvmti, Jni jni, jmethodID id) {
    const LocalFrame frame(jni);
    // The reference to the class comes first: it keeps the method from being unloaded meanwhile.
    jclass owner = nullptr;
    Allocated<char> name(jvmti);
    jboolean native = JNI_FALSE;
    if (jvmti->GetMethodDeclaringClass(id, &owner) != JVMTI_ERROR_NONE ||
        jvmti->GetMethodName(id, name.out(), nullptr, nullptr) != JVMTI_ERROR_NONE ||
        jvmti->IsMethodNative(id, &native) != JVMTI_ERROR_NONE) {
        return std::nullopt;
    }
    Method method{jvmti.className(owner), fromModifiedUtf8(name.get())};
    method.native = native == JNI_TRUE;
    method.hidden = isHiddenByName(method);
    if (Allocated<char> file(jvmti);
        jvmti->GetSourceFileName(owner, file.out()) == JVMTI_ERROR_NONE) {
        method.file = fromModifiedUtf8(file.get());
    }
    if (Allocated<jvmtiLineNumberEntry> lines(jvmti);
        jvmti->GetLineNumberTable(id, lines.outCount(), lines.out()) == JVMTI_ERROR_NONE) {
        method.lines.assign(lines.items().begin(), lines.items().end());
    }
    return method;
}

} // namespace loomglass::jvm
