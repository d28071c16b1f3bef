#include "agent/probes/census/self_check.h"

#include "agent/server/log.h"

namespace loomglass::agent {
namespace {

std::string listFrames(const SymbolTable& symbols, std::span<const FrameId> frames) {
    std::string text;
    for (const FrameId frame : frames) {
        text += " " + symbols.describe(frame);
    }
    return text;
}

} // namespace

std::optional<SelfCheck::Walk> SelfCheck::walk(FrozenReader& reader, jthread thread) const {
    const jvm::LocalFrame frame(java_.jni);
    const auto reading = reader.read(java_.heap, thread);
    if (reading.outcome != FrozenReader::Outcome::Read || reading.frames.size() > maxStackDepth) {
        return std::nullopt;
    }
    return Walk{{reading.frames.begin(), reading.frames.end()}, reading.fingerprint};
}

/// Guards against a JVM that leaves out a mount event.
bool SelfCheck::keptStackIsTrue(FrozenReader& reader, jthread thread) const {
    const std::int64_t id = java_.idOf(thread);
    const std::optional<Walk> now = walk(reader, thread);
    const StackId kept = ledger_.threads[ledger_.threads.find(id)].stack;
    if (now && ledger_.mounts.hasRested(id) && !ledger_.symbols.stacks.holds(kept, now->frames)) {
        logWarning("The stack of thread " + std::to_string(id) + " changed with no mount event.");
        return false;
    }
    return true;
}

bool SelfCheck::agrees(FrozenReader& reader, std::vector<jthread> threads) {
    if (!std::ranges::all_of(threads,
                             [&](jthread each) { return keptStackIsTrue(reader, each); })) {
        return false;
    }
    // A thread can leave and come back between two walks, so only a difference that stays counts.
    constexpr int attempts = 16;
    std::string difference;
    for (int attempt = 0; attempt < attempts && !threads.empty(); ++attempt) {
        std::vector<std::optional<Walk>> before;
        std::ranges::transform(threads, std::back_inserter(before),
                               [&](jthread each) { return walk(reader, each); });
        const std::vector<JvmtiStack> truth = stacks_.read(threads);
        std::vector<jthread> suspects;
        for (std::size_t i = 0; i < threads.size(); ++i) {
            if (!before[i] || truth[i].extent != wire::StackExtent::Whole ||
                before[i] != walk(reader, threads[i])) {
                continue;
            }
            if (before[i]->frames == truth[i].frames) {
                ++agreements_;
            } else {
                suspects.push_back(threads[i]);
                difference = "The chunk walker read" +
                             listFrames(ledger_.symbols, before[i]->frames) + " where JVMTI has" +
                             listFrames(ledger_.symbols, truth[i].frames);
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
