#pragma once

#include "agent/protocol/recording_format.h"
#include "agent/protocol/unique_fd.h"

#include <optional>

namespace loomglass::protocol {

struct Block {
    BlockAddress address;
    BlockKind kind = BlockKind::Continuation;
    std::uint64_t sizeInFile = 0;
    std::vector<Message> messages;
};

/// Follows the chain of blocks in a file that is untrusted, and that may still be written to.
class RecordingReader {
public:
    static bool isRecording(int file);

    explicit RecordingReader(UniqueFd file) : file_(std::move(file)) {}

    /// Goes to the oldest keyframe. Throws if the file is not of a version that can be read.
    void rewind();
    void seek(const BlockAddress& keyframe) { next_ = keyframe; }
    /// Nothing at the first block that is not whole. After `rewind`, the first is a keyframe.
    std::optional<Block> next();

    /// The older part of a file that has wrapped was damaged, so blocks have been left out.
    bool skipped() const { return skipped_; }

private:
    /// Nothing unless it is whole, and its sequence is in this range.
    std::optional<Block> blockAt(std::uint64_t offset, std::uint64_t least,
                                 std::uint64_t most) const;

    UniqueFd file_;
    /// The sequence is 0 while any will do.
    BlockAddress next_;
    bool skipped_ = false;
};

} // namespace loomglass::protocol
