#pragma once

#include "models/store/symbols.h"

namespace loomglass {

/// Frames recur in many stacks, so each is formatted and escaped only once.
class RenderedFrames {
public:
    using Render = std::string (*)(std::string_view);

    RenderedFrames(const Symbols& symbols, Render render)
        : symbols_(symbols), render_(render), texts_(symbols.frameCount()) {}

    const std::string& operator[](FrameId id) {
        if (texts_[id].empty()) {
            texts_[id] = render_(toString(symbols_.frame(id)));
        }
        return texts_[id];
    }

private:
    const Symbols& symbols_;
    Render render_;
    std::vector<std::string> texts_;
};

} // namespace loomglass
