#pragma once

#include "agent/protocol/recording_format.h"
#include "agent/protocol/unique_fd.h"

#include <deque>

namespace loomglass::protocol {

/// Makes a file that only its user can read. Throws if there is anything at `path`, even a link.
UniqueFd createPrivateFile(const std::string& path);

/// Places the blocks of a recording in its file. Every member throws if it cannot write.
class RecordingFile {
public:
    /// The file never grows past `limit`, unless that is 0.
    RecordingFile(UniqueFd file, std::uint64_t limit);

    /// Fills in the header's sequence and checksum. The oldest keyframes make room, each with all
    /// that follows it, but never the last whole one.
    void append(BlockHeader header, std::span<const std::uint8_t> frame);
    /// Says that the newest keyframe has been appended to its end.
    void keyframeIsWhole() { wholeKeyframe_ = keyframes_.back().sequence; }

    std::uint64_t size() const { return size_; }
    /// Oldest first.
    const std::deque<BlockAddress>& keyframes() const { return keyframes_; }

private:
    void makeRoom(std::uint64_t bytes);
    void write(std::uint64_t offset, const void* data, std::size_t size);

    UniqueFd file_;
    std::uint64_t limit_;
    std::uint64_t size_ = 0;
    std::uint64_t head_ = sizeof(FileHeader);
    std::uint64_t sequence_ = 0;
    std::uint64_t wholeKeyframe_ = 0;
    std::deque<BlockAddress> keyframes_;
};

} // namespace loomglass::protocol
