#include "agent/probes/census/frozen_reader.h"

#include "agent/probes/census/thread_table.h"

namespace loomglass::agent {

bool FrozenReader::walkCopy() {
    std::span<const hotspot::Address> rest(words_);
    try {
        for (const Extent& extent : extents_) {
            if (!extent.empty() && stack_.frames.size() <= maxStackDepth) {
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
    std::uint64_t sum = 0;
    std::uint64_t sumOfSums = 0;
    for (const hotspot::Address word : std::span(words_).first(std::min(used_, telling))) {
        sumOfSums += sum += word;
    }
    return ((sum ^ std::rotl(sumOfSums, 29)) * 0x9E3779B97F4A7C15U) >> 32;
}

} // namespace loomglass::agent
