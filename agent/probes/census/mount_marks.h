#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

namespace loomglass::agent {

/// Tells which virtual threads cannot have a new stack, while mount events are on: those that have
/// not been mounted since the census before this one began.
///
/// Marks go into one of two sets, which change places at each census. A mark that comes late, or
/// one for another id with the same bit, only makes a thread be read again.
class MountMarks {
public:
    /// From any thread, between `follow(true)` and the agent's end.
    void mark(std::int64_t id) {
        std::atomic<std::uint64_t>& word = words_[placeOf(id)][current_.load()];
        if ((word.load(std::memory_order_relaxed) & bitOf(id)) == 0) {
            word |= bitOf(id);
        }
    }
    /// From any thread: a mount may have gone unmarked.
    void miss() { censusesFollowed_ = 0; }

    // The rest is for the worker.

    /// Whether every mount from now on is marked.
    void follow(bool on) {
        if (on && words_.empty()) {
            words_ = std::vector<Pair>(std::size_t{1} << 17);
        }
        following_ = on;
        miss();
    }

    void beginCensus() {
        if (following_) {
            for (Pair& pair : words_) {
                pair[1 - current_].store(0, std::memory_order_relaxed);
            }
            current_ = 1 - current_;
            ++censusesFollowed_;
        }
    }

    /// For a thread whose row will not do for the next census, such as one that is on a carrier.
    void readAgain(std::int64_t id) {
        if (following_) {
            mark(id);
        }
    }

    bool inUse() const { return censusesFollowed_ >= 2; }

    /// Ask after reading the thread's fields: it is marked before it can change them.
    bool hasRested(std::int64_t id) const {
        if (!inUse()) {
            return false;
        }
        const Pair& pair = words_[placeOf(id)];
        return ((pair[0] | pair[1]) & bitOf(id)) == 0;
    }

private:
    using Pair = std::array<std::atomic<std::uint64_t>, 2>;

    std::size_t placeOf(std::uint64_t id) const { return id / 64 & (words_.size() - 1); }
    static std::uint64_t bitOf(std::uint64_t id) { return std::uint64_t{1} << id % 64; }

    std::vector<Pair> words_;
    std::atomic<int> current_ = 0;
    std::atomic<std::uint64_t> censusesFollowed_ = 0;
    bool following_ = false;
};

} // namespace loomglass::agent
