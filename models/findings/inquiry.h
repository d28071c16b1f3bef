#pragma once

#include "models/analysis/wait_words.h"
#include "models/findings/finding.h"

namespace loomglass {

/// A wait that shows no progress for this long is no longer passing.
inline constexpr Duration lasting = std::chrono::seconds(1);
/// So many virtual threads that wait for one thing are worth a finding.
inline constexpr std::size_t crowd = 100;

/// What the rules work from, and what they have found so far. A thread is evidence in one finding
/// at most, so that a rule does not report the effects of a cause that an earlier one has found.
class Inquiry {
public:
    using Threads = WaitGraph::Threads;

    Inquiry(const WaitGraph& graph, std::span<const SnapshotPtr> earlier);

    const WaitGraph& graph() const { return graph_; }
    const Snapshot& snapshot() const { return graph_.snapshot(); }
    const Thread& thread(ThreadIndex index) const { return snapshot().threads[index]; }

    bool fromDumps() const { return snapshot().target.source == SourceKind::Dump; }
    /// The rules see one dump alone, in which nothing is known to last or to pass.
    bool oneLook() const { return oneLook_; }
    void setOneLook(bool oneLook) { oneLook_ = oneLook; }
    /// Oldest first.
    std::span<const SnapshotPtr> earlier() const { return oneLook_ ? earlier_.first(0) : earlier_; }
    /// The newest earlier looks, as many as reach back by `lasting`; none if they do not.
    std::span<const SnapshotPtr> recent() const;

    Duration waited(ThreadIndex index) const { return snapshot().age(thread(index).since); }
    Duration longestWait(Threads threads) const;
    /// It has shown no progress for `lasting`, or this is a dump, which cannot tell.
    bool lasted(ThreadIndex index) const { return oneLook() || waited(index) >= lasting; }
    /// For how long it has been on its carrier: by its events if `mountIsTimed`, else at least.
    Duration mountedFor(ThreadIndex index) const;
    bool mountIsTimed(ThreadIndex index) const;
    /// It is mounted and waits there: pinned, or in a native call that uses next to no CPU.
    bool blocksCarrier(ThreadIndex index) const;
    std::size_t blockedCarriers() const;
    /// Some thread has needed a carrier for `lasting`.
    bool starving() const;

    /// " for at least 2.1 s"; empty for one look.
    std::string forAtLeast(Duration duration) const;
    /// " at Pool.take(Pool.java:12)"; empty without a frame.
    std::string at(std::optional<FrameId> frame) const;
    std::optional<FrameId> site(ThreadIndex index) const;
    /// "5 threads need a carrier, the longest for at least 2.1 s, and 4 never ran"
    std::string queueClause() const;

    bool explained(ThreadIndex index) const { return explained_[index]; }
    std::vector<ThreadIndex> unexplained(Threads threads) const;

    /// Adds those of `threads` that are not yet explained, if any. The frames are `frames`, then
    /// the first thread's site.
    void cite(Finding& finding, std::string text, Threads threads,
              std::initializer_list<std::optional<FrameId>> frames = {});
    /// Cites them by stack, each lot as "<who> <doing> at <site>", with `doing` given its threads.
    /// The smallest lots go together, so that a finding stays short.
    void citeByStack(Finding& finding, Threads threads,
                     const std::function<std::string(Threads)>& doing);
    /// Cites those that wait, however indirectly, for the threads cited so far; returns how many.
    std::size_t citeBehind(Finding& finding);
    /// Cites the threads that need a carrier.
    void citeQueued(Finding& finding);

    void report(Finding finding) { findings_.push_back(std::move(finding)); }
    std::vector<Finding> takeFindings() { return std::move(findings_); }

private:
    const WaitGraph& graph_;
    std::span<const SnapshotPtr> earlier_;
    bool oneLook_ = false;
    std::vector<bool> explained_;
    std::vector<Finding> findings_;
};

/// `one` for a count of 1, else `many`.
inline std::string_view byNumber(std::size_t count, std::string_view one, std::string_view many) {
    return count == 1 ? one : many;
}

} // namespace loomglass
