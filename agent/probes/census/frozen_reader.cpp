#include "agent/probes/census/frozen_reader.h"

namespace loomglass::agent {

bool FrozenReader::walkCopy() {
    std::span<const hotspot::Address> rest(words_);
    try {
        for (const Extent& extent : extents_) {
            if (!extent.empty()) {
                const std::size_t bottom = extent.bottom - extent.sp + hotspot::wordsBelowSp;
                walker_.walk({rest.first(extent.words()), bottom}, stack_);
                rest = rest.subspan(extent.words());
            }
        }
    } catch (const hotspot::Unreadable&) {
        return false;
    }
    return true;
}

std::uint32_t FrozenReader::fingerprint() const {
    // The innermost frames hold the deadline or the queue node of this very wait.
    constexpr std::size_t telling = 128;
    const auto words = std::span(words_).first(std::min(used_, telling));
    // Two sums that the compiler keeps in one vector register.
    std::uint64_t even = 0;
    std::uint64_t odd = 0;
    for (std::size_t i = 0; i + 4 <= words.size(); i += 4) {
        even += words[i] + words[i + 2];
        odd += words[i + 1] + words[i + 3];
    }
    return ((even ^ std::rotl(odd, 29)) * 0x9E3779B97F4A7C15U) >> 32;
}

} // namespace loomglass::agent
