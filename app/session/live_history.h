#pragma once

#include "agent/protocol/recording_writer.h"
#include "app/sources/recording/player.h"

#include <mutex>

namespace loomglass {

/// The past of a live session: its newest snapshots as they are, and the others as a recording in
/// memory. One thread calls `keep` and `add`; any may read.
class LiveHistory {
public:
    static constexpr std::uint64_t streamLimit = std::uint64_t{256} << 20;

    LiveHistory(SourceKind source, std::int64_t pid);

    /// Takes each message before it is decoded. True if the agent should be asked for a keyframe.
    [[nodiscard]] bool keep(const protocol::Message& message);
    void add(SnapshotPtr snapshot);

    /// As in `Session`.
    SnapshotPtr latest() const;
    std::vector<Moment> moments() const;
    SnapshotPtr at(WallTime time, const Work& work);

private:
    LiveHistory(protocol::UniqueFd memory, SourceKind source, std::int64_t pid);

    protocol::RecordingWriter writer_;
    protocol::MessageNumber lastKept_ = 0;

    mutable std::mutex mutex_;
    History newest_;
    MomentIndex index_;

    std::mutex playerMutex_;
    Player player_;
};

} // namespace loomglass
