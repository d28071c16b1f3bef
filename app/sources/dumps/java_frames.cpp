#include "app/sources/dumps/java_frames.h"

#include "app/sources/dumps/words.h"

namespace loomglass::dumps {
namespace {

struct HiddenMethods {
    std::string_view className;
    /// Each stands between spaces; empty for all of the class's.
    std::string_view methods;
};

// The JDK marks these `@Hidden`.
constexpr auto hiddenMethods = std::to_array<HiddenMethods>({
    {"java.lang.Thread", " runWith "},
    {"java.lang.ScopedValue$Carrier", " runWith "},
    {"java.lang.VirtualThread", " yieldContinuation "},
    {"java.lang.VirtualThread$VThreadContinuation$1", " run "},
    {"jdk.internal.vm.Continuation", " enter enter0 enterSpecial yield yield0 "},
    {"jdk.internal.reflect.DirectMethodHandleAccessor", " invokeImpl "},
    {"jdk.internal.reflect.DirectConstructorHandleAccessor", " invokeImpl "},
    {"java.security.AccessController", " executePrivileged "},
    {"java.lang.invoke.MethodHandleImpl", " guardWithCatch tryFinally loop tableSwitch "},
    {"java.lang.invoke.VarHandleGuards", ""},
    {"java.lang.invoke.LambdaForm", ""},
    {"java.lang.invoke.LambdaForm$NamedFunction", ""},
});

/// A hidden class's name ends in a slash and an address, which is no module's separator.
std::string_view withoutModule(std::string_view name) {
    const std::size_t slash = name.substr(0, name.rfind("/0x")).rfind('/');
    return name.substr(slash + 1);
}

} // namespace

std::optional<Frame> parseFrame(std::string_view text) {
    const std::size_t open = text.rfind('(');
    const std::size_t dot = text.rfind('.', open);
    if (!text.ends_with(')') || open == std::string_view::npos || dot == std::string_view::npos) {
        return std::nullopt;
    }
    Frame frame{withoutModule(text.substr(0, dot)), text.substr(dot + 1, open - dot - 1)};
    if (frame.className.empty() || frame.method.empty() || contains(frame.className, " ")) {
        return std::nullopt;
    }
    std::string_view place = text.substr(open + 1, text.size() - open - 2);
    place.remove_prefix(place.rfind('/') + 1);
    if (place == "Native Method") {
        frame.line = Frame::nativeLine;
    } else if (place != "Unknown Source") {
        const std::size_t colon = place.rfind(':');
        frame.file = place.substr(0, colon);
        if (colon != std::string_view::npos) {
            std::from_chars(place.data() + colon + 1, place.data() + place.size(), frame.line);
        }
    }
    return frame;
}

bool isHidden(const Frame& frame) {
    if (contains(frame.className, "/0x") || (frame.className.starts_with("java.lang.invoke.") &&
                                             frame.className.ends_with("$Holder"))) {
        return true;
    }
    return std::ranges::any_of(hiddenMethods, [&](const HiddenMethods& each) {
        return each.className == frame.className &&
               (each.methods.empty() ||
                contains(each.methods, " " + std::string(frame.method) + " "));
    });
}

bool isOutermost(const Frame& frame) {
    return frame.method == "main" || (frame.method == "run" && frame.className.ends_with("Thread"));
}

} // namespace loomglass::dumps
