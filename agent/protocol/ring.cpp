#include "agent/protocol/ring.h"

#include "agent/protocol/message.h"

#include <algorithm>

namespace loomglass::protocol {

std::size_t RingEnd::checkedFill(std::uint64_t written, std::uint64_t read) const {
    if (written - read > data_.size()) {
        throw Malformed("The shared ring's counters are damaged.");
    }
    return written - read;
}

std::size_t RingEnd::write(std::span<const std::uint8_t> bytes) {
    const std::uint64_t untrustedRead = counters_.read.load(std::memory_order_acquire);
    const std::size_t count =
        std::min(bytes.size(), data_.size() - checkedFill(position_, untrustedRead));
    const std::size_t start = position_ % data_.size();
    const std::size_t beforeWrap = std::min(count, data_.size() - start);
    std::copy_n(bytes.data(), beforeWrap, data_.data() + start);
    std::copy_n(bytes.data() + beforeWrap, count - beforeWrap, data_.data());
    counters_.written.store(position_ += count, std::memory_order_release);
    return count;
}

std::size_t RingEnd::read(std::span<std::uint8_t> bytes) {
    const std::uint64_t untrustedWritten = counters_.written.load(std::memory_order_acquire);
    const std::size_t count = std::min(bytes.size(), checkedFill(untrustedWritten, position_));
    const std::size_t start = position_ % data_.size();
    const std::size_t beforeWrap = std::min(count, data_.size() - start);
    std::copy_n(data_.data() + start, beforeWrap, bytes.data());
    std::copy_n(data_.data(), count - beforeWrap, bytes.data() + beforeWrap);
    counters_.read.store(position_ += count, std::memory_order_release);
    return count;
}

} // namespace loomglass::protocol
