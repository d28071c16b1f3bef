#pragma once

#include "agent/probes/census/frozen_reader.h"
#include "agent/probes/census/jvmti_stacks.h"

#include <random>

namespace loomglass::agent {

/// Compares what the chunk walker reads with what JVMTI says, for a few threads in every census.
class SelfCheck {
public:
    SelfCheck(const JavaView& java, JvmtiStacks& stacks, const SymbolTable& symbols)
        : java_(java), stacks_(stacks), symbols_(symbols) {}

    /// Call it for each thread that the walker reads. It picks some with new stacks, and some at
    /// even steps through the rest.
    void consider(std::int64_t id, bool newStack) {
        const bool due = ++considered_ == nextDue_;
        nextDue_ += due ? step_ : 0;
        if ((due || newStack) && chosen_.size() < (due ? 2 : 1) * sampleSize) {
            chosen_.push_back(id);
        }
    }
    /// Ends the census's sample.
    std::vector<std::int64_t> takeChosen() {
        step_ = std::exchange(considered_, 0) / sampleSize + 1;
        nextDue_ = 1 + random_() % step_;
        return std::exchange(chosen_, {});
    }

    /// False if the walker is wrong about one of them.
    bool agrees(FrozenReader& reader, std::vector<jthread> threads);
    std::uint64_t agreements() const { return agreements_; }

private:
    static constexpr std::size_t sampleSize = 12;

    const JavaView& java_;
    JvmtiStacks& stacks_;
    const SymbolTable& symbols_;
    std::vector<std::int64_t> chosen_;
    std::size_t considered_ = 0;
    std::size_t step_ = 1;
    std::size_t nextDue_ = 0;
    std::minstd_rand random_;
    std::uint64_t agreements_ = 0;
};

} // namespace loomglass::agent
