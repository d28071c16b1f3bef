#include "agent/protocol/recording_reader.h"

namespace loomglass::protocol {
namespace {

/// False if the file ends first.
bool readExactly(int file, std::uint64_t offset, void* data, std::size_t size) {
    return TEMP_FAILURE_RETRY(::pread(file, data, size, static_cast<off_t>(offset))) ==
           static_cast<ssize_t>(size);
}

} // namespace

bool RecordingReader::isRecording(int file) {
    std::string start(FileHeader::signature.size(), '\0');
    return readExactly(file, 0, start.data(), start.size()) && start == FileHeader::signature;
}

void RecordingReader::rewind() {
    FileHeader header;
    if (!readExactly(file_.get(), 0, &header, sizeof header) || header.version == 0) {
        throw Malformed("It is cut short or damaged in its header.");
    }
    if (header.version > FileHeader::currentVersion) {
        throw std::runtime_error(
            "It is a recording of format version " + std::to_string(header.version) +
            ", and this Loomglass reads up to version " +
            std::to_string(FileHeader::currentVersion) + ". Open it with a newer Loomglass.");
    }
    next_ = {.offset = header.start};
}

std::optional<Block> RecordingReader::next() {
    // The greatest sequence has no successor, which would start the chain again.
    constexpr std::uint64_t any = UINT64_MAX - 1;
    for (bool inStep = next_.sequence != 0;;) {
        const std::uint64_t expected = next_.sequence;
        auto block = blockAt(next_.offset, expected, expected != 0 ? std::min(expected, any) : any);
        if (!block) {
            block = blockAt(sizeof(FileHeader), expected, any);
            if (!block) {
                return std::nullopt;
            }
            if (block->address.sequence != expected) {
                inStep = false;
                skipped_ = true;
            }
        }
        next_ = {block->address.offset + block->sizeInFile, block->address.sequence + 1};
        if (inStep || block->kind != BlockKind::Continuation) {
            return block;
        }
    }
}

std::optional<Block> RecordingReader::blockAt(std::uint64_t offset, std::uint64_t least,
                                              std::uint64_t most) const {
    BlockHeader header;
    if (!readExactly(file_.get(), offset, &header, sizeof header) ||
        header.checksum != header.rightChecksum() || header.sequence < least ||
        header.sequence > most || header.kind > BlockKind::End ||
        std::max(header.size, header.packedSize) > BlockHeader::maxSize) {
        return std::nullopt;
    }
    Block block{{offset, header.sequence, header.firstMessage},
                header.kind,
                sizeof header + header.packedSize};
    const auto frame = allocateBody(header.packedSize);
    if (!readExactly(file_.get(), offset + sizeof header, frame.get(), header.packedSize)) {
        return std::nullopt;
    }
    try {
        block.messages = unpackBlock({frame.get(), header.packedSize}, header.size);
    } catch (const Malformed&) {
        return std::nullopt;
    }
    return block;
}

} // namespace loomglass::protocol
