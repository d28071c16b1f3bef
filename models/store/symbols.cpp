#include "models/store/symbols.h"

#include <fmt/core.h>

namespace loomglass {

std::string toString(const Frame& frame) {
    const auto at = [&](std::string_view place) {
        return fmt::format("{}.{}({})", frame.className, frame.method, place);
    };
    if (frame.line == Frame::nativeLine) {
        return at("Native Method");
    }
    if (frame.file.empty()) {
        return at("Unknown Source");
    }
    return frame.line < 0 ? at(frame.file) : at(fmt::format("{}:{}", frame.file, frame.line));
}

bool isJdk(const Frame& frame) {
    static constexpr std::array<std::string_view, 5> packages{"java.", "jdk.", "sun.", "javax.",
                                                              "com.sun."};
    return std::ranges::any_of(
        packages, [&](std::string_view package) { return frame.className.starts_with(package); });
}

const Frame* Symbols::titleFrame(StackId id) const {
    const Stack frames = stack(id);
    const auto own =
        std::ranges::find_if(frames, [&](FrameId each) { return !isJdk(frame(each)); });
    if (own != frames.end()) {
        return &frame(*own);
    }
    return frames.empty() ? nullptr : &frame(frames.front());
}

} // namespace loomglass
