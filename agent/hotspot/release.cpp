#include "agent/hotspot/release.h"

#include <charconv>

namespace loomglass::hotspot {

Release::Release(std::string_view version) {
    const char* end = version.data() + version.size();
    const char* rest = std::from_chars(version.data(), end, feature_).ptr;
    if (std::string_view(rest, end).starts_with(".0.")) {
        std::from_chars(rest + 3, end, update_);
    }
}

std::string Release::internalsRefusal() const {
#ifdef __x86_64__
    constexpr int newestKnown = 25;
    return feature_ <= newestKnown
               ? ""
               : "Loomglass does not know the stack layout of JDK " + std::to_string(feature_);
#else
    return "Loomglass knows the stack layout of x86-64 only";
#endif
}

std::string Release::lateEventsRefusal() const {
    return feature_ == 21 && update_ < 2
               ? "JDK 21.0.0 and 21.0.1 can crash when thread events are switched on after an "
                 "attach (JDK-8312174). Launch the JVM with the agent, or update the JDK."
               : "";
}

} // namespace loomglass::hotspot
