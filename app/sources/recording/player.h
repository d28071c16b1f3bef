#pragma once

#include "agent/protocol/recording_reader.h"
#include "app/sources/recording/moment_index.h"
#include "app/sources/stream/stream_decoder.h"
#include "models/ports/work.h"

namespace loomglass {

/// What a message adds up with all before it is in a `Bookmark`, so a seek has no use for it.
bool isCumulative(const protocol::Message& message);

/// What one pass over a whole recording has found.
struct Survey {
    MomentIndex index;
    std::vector<protocol::BlockAddress> keyframes;
    /// Its writer has finished it, and nothing is missing.
    bool whole = false;
    /// Why the pass stopped at a block that was whole; empty if it did not.
    std::string problem;
};

/// Decodes the moments of one recording. All its snapshots have the same ids for frames and
/// stacks. It belongs to one thread at a time.
class Player {
public:
    Player(protocol::UniqueFd file, SourceKind source, std::int64_t pid);

    Survey survey(std::uint64_t fileSize, const Work& work);
    /// In place of `survey`: takes the ids of another decoder that has read the same stream.
    void adopt(const Symbols& symbols);

    /// Decodes from `keyframe`, or on from the last seek if that is nearer. Null if the file no
    /// longer has the moment.
    SnapshotPtr seek(const protocol::BlockAddress& keyframe, const Bookmark& mark,
                     const Work& work);

private:
    bool playTo(protocol::MessageNumber last, const Work& work);

    protocol::RecordingReader reader_;
    SnapshotPtr published_;
    StreamDecoder decoder_;
    /// The block at which the last seek ended, and the next message to decode.
    std::optional<protocol::Block> block_;
    protocol::MessageNumber position_ = 0;
};

} // namespace loomglass
