#pragma once

#include "agent/protocol/yields_generated.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace loomglass::agent {

/// Decides which of one carrier's events get a stack.
///
/// Each stratum, which is a reason or a length of wait, has a budget of its own, so that a storm
/// of one kind cannot crowd out a rare event of another. A sample runs up a debt that time pays
/// off, and the chance of the next one halves with each step of debt. That chance is fixed before
/// the draw, so weighting a sample by its inverse gives unbiased estimates.
class SampleBudget {
public:
    using Stratum = std::size_t;

    static Stratum ofReason(wire::YieldReason reason) { return static_cast<Stratum>(reason); }
    /// Under a millisecond, and then one for each factor of four.
    static Stratum ofWait(std::int64_t nanos) {
        const auto bits = std::bit_width(static_cast<std::uint64_t>(nanos) >> 20);
        return reasonStrata + std::min<Stratum>((bits + 1) / 2, waitStrata - 1);
    }

    explicit SampleBudget(std::uint64_t seed) : random_(seed | 1) {}

    /// If the event is to be sampled, the log of its weight.
    std::optional<std::uint8_t> draw(Stratum stratum, std::int64_t now) {
        const auto steps = std::clamp<std::int64_t>((paidAt_[stratum] - now) / debtStep, 0, 24);
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;
        return std::countl_zero(random_) >= steps ? std::optional<std::uint8_t>(steps)
                                                  : std::nullopt;
    }

    /// `sharers` carriers divide the budget between them.
    void charge(Stratum stratum, std::int64_t now, std::int64_t cost, std::int64_t sharers) {
        paidAt_[stratum] = std::max(paidAt_[stratum], now - credit) + cost * payback * sharers;
    }

private:
    static constexpr std::size_t reasonStrata = 8;
    static constexpr std::size_t waitStrata = 10;
    /// A stratum may use 0.2% of one core, and save up for ten seconds.
    static constexpr std::int64_t payback = 500;
    static constexpr std::int64_t credit = 10'000'000'000;
    static constexpr std::int64_t debtStep = 1 << 26;

    std::array<std::int64_t, reasonStrata + waitStrata> paidAt_{};
    std::uint64_t random_;
};

} // namespace loomglass::agent
