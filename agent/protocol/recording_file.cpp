#include "agent/protocol/recording_file.h"

#include <fcntl.h>

#include <algorithm>

namespace loomglass::protocol {

UniqueFd createPrivateFile(const std::string& path) {
    return UniqueFd(checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                            "Cannot record to " + path));
}

RecordingFile::RecordingFile(UniqueFd file, std::uint64_t limit)
    : file_(std::move(file)), limit_(limit != 0 ? limit : UINT64_MAX) {
    FileHeader header;
    std::ranges::copy(FileHeader::signature, header.magic.begin());
    write(0, &header, sizeof header);
}

void RecordingFile::append(BlockHeader header, std::span<const std::uint8_t> frame) {
    makeRoom(sizeof header + frame.size());
    header.packedSize = static_cast<std::uint32_t>(frame.size());
    header.sequence = ++sequence_;
    header.checksum = header.rightChecksum();
    write(head_, &header, sizeof header);
    write(head_ + sizeof header, frame.data(), frame.size());
    if (header.kind == BlockKind::Keyframe) {
        keyframes_.push_back({head_, header.sequence, header.firstMessage});
    }
    head_ += sizeof header + frame.size();
}

void RecordingFile::makeRoom(std::uint64_t bytes) {
    const bool wraps = head_ + bytes > limit_;
    const auto inTheWay = [&](const BlockAddress& keyframe) {
        return wraps ? keyframe.offset >= head_ || keyframe.offset < sizeof(FileHeader) + bytes
                     : keyframe.offset >= head_ && keyframe.offset < head_ + bytes;
    };
    const auto oldest = std::ranges::find_if_not(keyframes_, inTheWay);
    if (!wraps && oldest == keyframes_.begin()) {
        return;
    }
    if (oldest == keyframes_.end() || oldest->sequence > wholeKeyframe_) {
        throw std::runtime_error("The size limit is too small for this JVM's threads");
    }
    write(offsetof(FileHeader, start), &oldest->offset, sizeof oldest->offset);
    // Even if the power fails, the header must not name a block that is gone.
    checked(::fdatasync(file_.get()), "fdatasync");
    keyframes_.erase(keyframes_.begin(), oldest);
    head_ = wraps ? sizeof(FileHeader) : head_;
}

void RecordingFile::write(std::uint64_t offset, const void* data, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t written =
            TEMP_FAILURE_RETRY(::pwrite(file_.get(), static_cast<const char*>(data) + done,
                                        size - done, static_cast<off_t>(offset + done)));
        if (written < 0) {
            throw std::system_error(errno, std::generic_category());
        }
        done += written;
    }
    size_ = std::max(size_, offset + size);
}

} // namespace loomglass::protocol
