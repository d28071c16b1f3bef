#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace loomglass::protocol {

/// A ring's two counters, in shared memory. Each counts bytes since the start and has one writer.
struct RingCounters {
    alignas(64) std::atomic<std::uint64_t> written;
    alignas(64) std::atomic<std::uint64_t> read;
};
static_assert(std::atomic<std::uint64_t>::is_always_lock_free);

/// One end of a pipe of bytes that never blocks. It keeps its own position in private memory, and
/// throws `Malformed` if the other end's counter makes no sense.
class RingEnd {
public:
    RingEnd(RingCounters& counters, std::span<std::uint8_t> data)
        : counters_(counters), data_(data) {}

    /// Both return the number of bytes that they moved. An end uses only one of them.
    std::size_t write(std::span<const std::uint8_t> bytes);
    std::size_t read(std::span<std::uint8_t> bytes);

private:
    std::size_t checkedFill(std::uint64_t written, std::uint64_t read) const;

    RingCounters& counters_;
    std::span<std::uint8_t> data_;
    std::uint64_t position_ = 0;
};

} // namespace loomglass::protocol
