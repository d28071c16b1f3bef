#pragma once

#include "agent/protocol/message.h"
#include "models/store/snapshot.h"

#include <random>

namespace loomglass::test {

/// What an agent would stream over hours, in no time. Each thread has one frame, and each census
/// moves some threads to other lines. Each keyframe numbers the stacks anew.
class MadeUpStream {
public:
    MadeUpStream(std::uint32_t threads, std::uint32_t movesPerCensus)
        : lines_(threads), moves_(movesPerCensus) {}

    /// Half a second after the one before.
    std::vector<protocol::Message> census(bool keyframe);
    /// Writes so many censuses, with keyframes when the writer wishes, and finishes the file.
    /// Gives the digest of each.
    std::vector<std::uint64_t> record(const std::string& path, int censuses,
                                      std::uint64_t limit = 0);

    static WallTime timeOf(std::int64_t census);
    static std::int64_t censusAt(WallTime time);
    /// Of each thread's line: as the last census has them, and as a snapshot does.
    std::uint64_t digest() const;
    static std::uint64_t digestOf(const Snapshot& snapshot);

private:
    static constexpr std::uint32_t lineCount = 200;

    protocol::Message symbols() const;

    std::vector<std::uint32_t> lines_;
    std::uint32_t moves_;
    std::uint32_t censuses_ = 0;
    std::uint32_t keyframes_ = 0;
    std::minstd_rand random_;
};

} // namespace loomglass::test
