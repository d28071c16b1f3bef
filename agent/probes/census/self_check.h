#pragma once

#include "agent/probes/census/frozen_reader.h"
#include "agent/probes/census/jvmti_stacks.h"

namespace loomglass::agent {

/// Compares what the chunk walker reads with what JVMTI says, for a few threads in every census.
class SelfCheck {
public:
    SelfCheck(const JavaView& java, JvmtiStacks& stacks, const SymbolTable& symbols)
        : java_(java), stacks_(stacks), symbols_(symbols) {}

    /// Whether a thread with this stack should be offered. New stacks are, and a moving sample.
    bool wants(bool newStack) {
        return chosen_.size() < sampleSize && (newStack || ++passed_ % 4093 == 0);
    }
    void offer(std::int64_t id) { chosen_.push_back(id); }
    std::vector<std::int64_t> takeChosen() { return std::exchange(chosen_, {}); }

    /// False if the walker is wrong about one of them.
    bool agrees(FrozenReader& reader, std::vector<jthread> threads);
    std::uint64_t agreements() const { return agreements_; }

private:
    static constexpr std::size_t sampleSize = 24;

    const JavaView& java_;
    JvmtiStacks& stacks_;
    const SymbolTable& symbols_;
    std::vector<std::int64_t> chosen_;
    std::uint32_t passed_ = 0;
    std::uint64_t agreements_ = 0;
};

} // namespace loomglass::agent
