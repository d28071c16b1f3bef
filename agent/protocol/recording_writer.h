#pragma once

#include "agent/protocol/recording_format.h"
#include "agent/protocol/unique_fd.h"

#include <chrono>
#include <optional>

namespace loomglass::protocol {

/// Writes the stream to a recording. A thread of its own compresses and writes, so no sender waits
/// for the disk. Every member may be called from any thread.
class RecordingWriter {
public:
    struct Settings {
        /// In bytes; 0 is none.
        std::uint64_t limit = 0;
        /// The thread lets so many bytes gather before it starts on a block that is not yet due.
        std::size_t gather = BlockHeader::usualSize;
    };

    struct Status {
        std::uint64_t fileSize = 0;
        /// The messages before this one have made room.
        MessageNumber firstKept = 0;
        /// Why writing has stopped early, without a full stop; empty if it has not.
        std::string failure;
    };

    /// `file` is empty. The recording begins at the first keyframe that is sent.
    RecordingWriter(UniqueFd file, Settings settings);
    RecordingWriter(const RecordingWriter&) = delete;
    RecordingWriter& operator=(const RecordingWriter&) = delete;
    /// Waits for nothing. Without `finish`, the file stays cut short.
    ~RecordingWriter();

    MessageNumber send(const Message& message);
    /// The bytes that have been sent and not yet compressed.
    std::size_t backlog() const;
    /// True once whenever the next census should be a keyframe. They come so often that decoding
    /// from one to any moment costs less than a second keyframe would.
    bool takeKeyframeWish();

    /// Ends the file after what has been sent. False if that is not done in time.
    bool finish(std::chrono::milliseconds patience);

    Status status() const;
    /// Waits until `message` is in the file, and says where to start reading for it. Nothing if it
    /// has made room, or if writing has failed.
    std::optional<BlockAddress> keyframeBefore(MessageNumber message);

private:
    class Desk;

    /// Shared with the thread, which a stalled disk can keep for longer than anyone should wait.
    std::shared_ptr<Desk> desk_;
};

} // namespace loomglass::protocol
