#include "models/findings/finding.h"

#include <algorithm>

namespace loomglass {

std::vector<ThreadIndex> Finding::threads() const {
    std::vector<ThreadIndex> all;
    for (const Evidence& part : evidence) {
        all.insert(all.end(), part.threads.begin(), part.threads.end());
    }
    return all;
}

std::vector<FrameId> Finding::frames() const {
    std::vector<FrameId> all;
    for (const Evidence& part : evidence) {
        for (const FrameId frame : part.frames) {
            if (std::ranges::find(all, frame) == all.end()) {
                all.push_back(frame);
            }
        }
    }
    return all;
}

} // namespace loomglass
