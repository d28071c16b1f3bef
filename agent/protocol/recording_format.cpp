#include "agent/protocol/recording_format.h"

#include "agent/protocol/census_generated.h"
#include "agent/protocol/yields_generated.h"

#include <boost/crc.hpp>
#include <zstd.h>

#include <cstring>

namespace loomglass::protocol {
namespace {

constexpr std::size_t wordSize = sizeof(std::uint32_t);

constexpr std::size_t paddedSize(std::size_t size) {
    return (size + 7) / 8 * 8;
}

/// The length of the structs that make up nearly all of a message, or 0.
std::uint32_t rowSizeOf(const Message& message) {
    constexpr std::size_t worthwhile = 512;
    if (message.body().size() < worthwhile) {
        return 0;
    }
    return message.is<wire::Threads>()        ? sizeof(wire::Thread)
           : message.is<wire::YieldSpans>()   ? sizeof(wire::Span)
           : message.is<wire::YieldSamples>() ? sizeof(wire::YieldSample)
                                              : 0;
}

/// Ids, slots and times differ little from row to row. Each word becomes its difference from the
/// one above, and each byte of the row a run of its own, which leaves zstd long stretches of zeros.
void rowsToColumns(const std::uint8_t* in, std::uint8_t* out, std::size_t rows,
                   std::size_t rowSize) {
    for (std::size_t column = 0; column < rowSize; column += wordSize) {
        std::uint8_t* runs = out + column * rows;
        std::uint32_t above = 0;
        for (std::size_t row = 0; row < rows; ++row) {
            std::uint32_t word = 0;
            std::memcpy(&word, in + row * rowSize + column, wordSize);
            const std::uint32_t change = word - above;
            const std::uint32_t zigzag = (change << 1) ^ (0U - (change >> 31));
            above = word;
            runs[row] = zigzag;
            runs[row + rows] = zigzag >> 8;
            runs[row + 2 * rows] = zigzag >> 16;
            runs[row + 3 * rows] = zigzag >> 24;
        }
    }
}

void columnsToRows(const std::uint8_t* in, std::uint8_t* out, std::size_t rows,
                   std::size_t rowSize) {
    for (std::size_t column = 0; column < rowSize; column += wordSize) {
        const std::uint8_t* runs = in + column * rows;
        std::uint32_t word = 0;
        for (std::size_t row = 0; row < rows; ++row) {
            const std::uint32_t zigzag = runs[row] | runs[row + rows] << 8 |
                                         runs[row + 2 * rows] << 16 |
                                         std::uint32_t{runs[row + 3 * rows]} << 24;
            word += (zigzag >> 1) ^ (0U - (zigzag & 1));
            std::memcpy(out + row * rowSize + column, &word, wordSize);
        }
    }
}

void requireOfBlock(bool condition) {
    if (!condition) {
        throw Malformed("A block is damaged.");
    }
}

} // namespace

std::uint32_t BlockHeader::rightChecksum() const {
    boost::crc_32_type crc;
    crc.process_block(&kind, this + 1);
    return crc.checksum();
}

BlockPacker::BlockPacker() : zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
    auto* zstd = static_cast<ZSTD_CCtx*>(zstd_.get());
    if (zstd == nullptr) {
        throw std::bad_alloc();
    }
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
}

void BlockPacker::add(const Message& message) {
    const std::span body = message.body();
    const std::uint32_t rowSize = rowSizeOf(message);
    const MessageHeader header{message.header().size, message.header().type, noRequest, rowSize};
    const std::size_t start = plain_.size();
    plain_.resize(start + sizeof header + paddedSize(body.size()));
    std::memcpy(&plain_[start], &header, sizeof header);
    std::uint8_t* out = plain_.data() + start + sizeof header;
    std::ranges::copy(body, out);
    if (rowSize != 0) {
        rowsToColumns(body.data(), out, body.size() / rowSize, rowSize);
    }
}

std::span<const std::uint8_t> BlockPacker::pack() {
    packed_.resize(ZSTD_compressBound(plain_.size()));
    const std::size_t size = ZSTD_compress2(static_cast<ZSTD_CCtx*>(zstd_.get()), packed_.data(),
                                            packed_.size(), plain_.data(), plain_.size());
    if (ZSTD_isError(size) != 0) {
        throw std::runtime_error(ZSTD_getErrorName(size));
    }
    plain_.clear();
    return {packed_.data(), size};
}

std::vector<Message> unpackBlock(std::span<const std::uint8_t> frame, std::size_t size) {
    const std::shared_ptr<std::uint8_t> plain = allocateBody(size);
    requireOfBlock(ZSTD_decompress(plain.get(), size, frame.data(), frame.size()) == size);

    std::vector<Message> messages;
    std::vector<std::uint8_t> columns;
    for (std::size_t at = 0; at < size;) {
        MessageHeader header;
        requireOfBlock(at < BlockHeader::usualSize && size - at >= sizeof header);
        std::memcpy(&header, plain.get() + at, sizeof header);
        at += sizeof header;
        const std::uint32_t rowSize = header.reserved;
        requireOfBlock(paddedSize(header.size) <= size - at && rowSize % wordSize == 0 &&
                       rowSize <= header.size);
        std::uint8_t* body = plain.get() + at;
        if (rowSize != 0) {
            columns.assign(body, body + header.size);
            columnsToRows(columns.data(), body, header.size / rowSize, rowSize);
        }
        messages.emplace_back(MessageHeader{header.size, header.type},
                              std::shared_ptr<const std::uint8_t>(plain, body));
        at += paddedSize(header.size);
    }
    return messages;
}

} // namespace loomglass::protocol
