#include "agent/probes/census/self_check.h"

#include "agent/probes/census/thread_table.h"
#include "agent/server/log.h"

namespace loomglass::agent {
namespace {

struct Walk {
    std::vector<FrameId> frames;
    std::uint32_t fingerprint = 0;

    bool operator==(const Walk&) const = default;
};

std::string listFrames(const SymbolTable& symbols, std::span<const FrameId> frames) {
    std::string text;
    for (const FrameId frame : frames) {
        text += " " + symbols.describe(frame);
    }
    return text;
}

} // namespace

bool SelfCheck::agrees(FrozenReader& reader, std::vector<jthread> threads) {
    const auto walk = [&](jthread thread) -> std::optional<Walk> {
        const jvm::LocalFrame frame(java_.jni);
        const auto reading = reader.read(
            java_.heap, thread, java_.heap.object(thread, java_.virtualThread->continuation));
        if (reading.outcome != FrozenReader::Outcome::Read ||
            reading.frames.size() > maxStackDepth) {
            return std::nullopt;
        }
        return Walk{{reading.frames.begin(), reading.frames.end()}, reading.fingerprint};
    };

    // A thread can leave and come back between two walks, so only a difference that stays counts.
    constexpr int attempts = 16;
    std::string difference;
    for (int attempt = 0; attempt < attempts && !threads.empty(); ++attempt) {
        std::vector<std::optional<Walk>> before;
        std::ranges::transform(threads, std::back_inserter(before), walk);
        const std::vector<JvmtiStack> truth = stacks_.read(threads);
        std::vector<jthread> suspects;
        for (std::size_t i = 0; i < threads.size(); ++i) {
            if (!before[i] || truth[i].extent != wire::StackExtent::Whole ||
                before[i] != walk(threads[i])) {
                continue;
            }
            if (before[i]->frames == truth[i].frames) {
                ++agreements_;
            } else {
                suspects.push_back(threads[i]);
                difference = "The chunk walker read" + listFrames(symbols_, before[i]->frames) +
                             " where JVMTI has" + listFrames(symbols_, truth[i].frames);
            }
        }
        threads = std::move(suspects);
    }
    if (!threads.empty()) {
        logWarning(difference);
    }
    return threads.empty();
}

} // namespace loomglass::agent
