#pragma once

#include "agent/probes/census/frozen_reader.h"
#include "agent/probes/census/jvmti_stacks.h"
#include "agent/probes/census/ledger.h"

#include <random>

namespace loomglass::agent {

/// Compares what the chunk walker reads with what JVMTI says, for a few threads in every census.
class SelfCheck {
public:
    SelfCheck(const JavaView& java, JvmtiStacks& stacks, Ledger& ledger)
        : java_(java), stacks_(stacks), ledger_(ledger) {}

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

    /// False if the walker is wrong about one of them, or the stack that was kept for one is.
    bool agrees(FrozenReader& reader, std::vector<jthread> threads);
    std::uint64_t agreements() const { return agreements_; }

private:
    static constexpr std::size_t sampleSize = 12;

    struct Walk {
        std::vector<FrameId> frames;
        std::uint32_t fingerprint = 0;

        bool operator==(const Walk&) const = default;
    };

    std::optional<Walk> walk(FrozenReader& reader, jthread thread) const;
    bool keptStackIsTrue(FrozenReader& reader, jthread thread) const;

    const JavaView& java_;
    JvmtiStacks& stacks_;
    Ledger& ledger_;
    std::vector<std::int64_t> chosen_;
    std::size_t considered_ = 0;
    std::size_t step_ = 1;
    std::size_t nextDue_ = 0;
    std::minstd_rand random_;
    std::uint64_t agreements_ = 0;
};

} // namespace loomglass::agent
