#include "agent/probes/waits/pins.h"

namespace loomglass::agent {
namespace {

/// The call that does the waiting, and is native without being the reason.
bool isWaitingCall(const jvm::Method& method) {
    return method.className == "jdk.internal.misc.Unsafe" || method.className == "java.lang.Object";
}

/// FFM's own native frames are stubs that no stack trace shows; its Java frames are next to them.
bool isForeignCall(const jvm::Method& method) {
    return method.className.starts_with("jdk.internal.foreign.abi.") &&
           (method.className.find("Upcall") != std::string::npos ||
            method.className.find("Downcall") != std::string::npos);
}

} // namespace

Pin pinOf(const JvmtiStack& stack, wire::Activity activity, bool monitorsPin) {
    using wire::PinReason;
    const auto last = static_cast<std::int32_t>(stack.frames.size()) - 1;
    if (activity == wire::Activity::AwaitingClass) {
        return {PinReason::ClassInit, std::min(0, last)};
    }
    if (monitorsPin && activity == wire::Activity::Blocked) {
        return {PinReason::Monitor, std::min(0, last)};
    }

    // A class loader that the VM has called leaves no mark, so it is the reason only if none shows.
    Pin pin{PinReason::Unknown};
    std::int32_t depth = 0;
    for (const auto& [body, bci] : stack.activations) {
        const jvm::Method& method = body->method;
        const bool loads = method.name == "loadClass";
        if (method.name == "<clinit>") {
            return {PinReason::ClassInit, depth};
        }
        if (monitorsPin && body->holdsMonitorAt(bci)) {
            return {loads ? PinReason::ClassLoading : PinReason::Monitor, std::min(depth, last)};
        }
        if (isForeignCall(method)) {
            // The upcall's target is the frame that users know.
            return {PinReason::NativeFrame, std::min(std::max(depth - 1, 0), last)};
        }
        if (method.native && !method.hidden && (depth > 0 || !isWaitingCall(method))) {
            return pin.reason == PinReason::ClassLoading ? pin : Pin{PinReason::NativeFrame, depth};
        }
        if (loads && pin.reason == PinReason::Unknown) {
            pin = {PinReason::ClassLoading, std::min(depth, last)};
        }
        depth += method.hidden ? 0 : 1;
    }
    return pin;
}

} // namespace loomglass::agent
