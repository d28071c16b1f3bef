#pragma once

#include "agent/protocol/message.h"

#include <array>
#include <bit>
#include <vector>

// A recording is a header and a chain of blocks, each with a piece of the stream:
//
//     | FileHeader | block 1 | block 2 | block 3 | end |
//
// With a size limit the chain wraps, and overwrites its own beginning:
//
//     | FileHeader | block 7 | block 8 | end | stale | block 5 | block 6 | stale |
//                                                    ^ FileHeader::start
//
// `start` moves on before the block that it names is overwritten, so the file can be read whenever
// its writer dies. docs/recordings.md describes every byte.

namespace loomglass::protocol {

static_assert(std::endian::native == std::endian::little);

/// A message's place in the stream that a writer was sent, from 0.
using MessageNumber = std::uint64_t;

struct FileHeader {
    static constexpr std::string_view signature = "\x89LGR\r\n\x1A\n";
    static constexpr std::uint32_t currentVersion = 1;

    std::array<char, signature.size()> magic{};
    std::uint32_t version = currentVersion;
    std::uint32_t reserved = 0;
    /// The offset of the oldest keyframe.
    std::uint64_t start = sizeof(FileHeader);
};
static_assert(sizeof(FileHeader) == 24);

enum class BlockKind : std::uint32_t {
    Continuation,
    /// Its first message is Hello.
    Keyframe,
    /// The writer has finished. It has no messages.
    End
};

/// Stands before one zstd frame, which has a checksum of its own.
struct BlockHeader {
    /// A block is closed once it holds this much, so only its last message can make it larger.
    static constexpr std::uint32_t usualSize = 1U << 20;
    static constexpr std::uint32_t maxSize = MessageHeader::maxSize + 4 * usualSize;

    /// CRC-32 of the fields below.
    std::uint32_t checksum = 0;
    BlockKind kind = BlockKind::Continuation;
    std::uint32_t packedSize = 0;
    std::uint32_t size = 0;
    /// Counts the blocks of a file, from 1.
    std::uint64_t sequence = 0;
    MessageNumber firstMessage = 0;

    std::uint32_t rightChecksum() const;
};
static_assert(sizeof(BlockHeader) == 32);

struct BlockAddress {
    std::uint64_t offset = 0;
    std::uint64_t sequence = 0;
    MessageNumber firstMessage = 0;
};

/// Gathers messages and compresses them.
class BlockPacker {
public:
    BlockPacker();

    void add(const Message& message);
    std::size_t size() const { return plain_.size(); }
    /// Gives the frame, which lives until the next call, and starts again.
    std::span<const std::uint8_t> pack();

private:
    std::shared_ptr<void> zstd_;
    std::vector<std::uint8_t> plain_;
    std::vector<std::uint8_t> packed_;
};

/// The messages of a frame that is untrusted, and is said to hold `size` bytes. Throws `Malformed`.
std::vector<Message> unpackBlock(std::span<const std::uint8_t> frame, std::size_t size);

} // namespace loomglass::protocol
