#pragma once

#include "agent/protocol/recording_format.h"
#include "models/store/history.h"

namespace loomglass {

/// Where a moment lies in the stream, and what decoding from a keyframe cannot tell about it.
struct Bookmark {
    Moment moment;
    /// Its CensusEnd.
    protocol::MessageNumber message = 0;
    /// These two sum up all that came before.
    std::shared_ptr<const Yields> yields;
    std::shared_ptr<const Traces> traces;
};

/// The bookmarks of one stream, in the order of time.
class MomentIndex {
public:
    /// Past this the oldest are forgotten. It is nearly six days of two censuses a second.
    static constexpr std::size_t maxMoments = 1'000'000;
    /// More than any strip has pixels, and few enough to copy at each refresh.
    static constexpr std::size_t maxListed = 16'384;
    /// For the totals of each thread's yields. The oldest moments lose theirs.
    static constexpr std::size_t totalsBudget = std::size_t{128} << 20;

    /// `message` is the one that published the snapshot.
    void add(const Snapshot& snapshot, protocol::MessageNumber message);
    /// Keeps the newest in any case.
    void forgetBefore(protocol::MessageNumber message);

    bool empty() const { return marks_.empty(); }
    bool isComplete() const { return !forgotten_; }
    /// All, or an even choice that has the first and the last.
    std::vector<Moment> moments() const;
    /// The last that is no later than `time`, else the first. There must be one.
    const Bookmark& at(WallTime time) const;

private:
    std::size_t totalsBytesOf(std::size_t position) const;
    void dropOldestTotals();
    void forgetOldest();

    std::deque<Bookmark> marks_;
    /// So many at the front have no totals any more.
    std::size_t stripped_ = 0;
    /// Of all but the newest.
    std::size_t totalsBytes_ = 0;
    bool forgotten_ = false;
};

} // namespace loomglass
