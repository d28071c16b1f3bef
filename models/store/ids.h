#pragma once

#include <chrono>
#include <cstdint>

namespace loomglass {

/// `Thread.threadId()`; 0 is no thread.
using ThreadId = std::int64_t;
/// A position in `Snapshot::threads`. It means the same thread only within one snapshot.
using ThreadIndex = std::uint32_t;

/// These two keep their meaning in every snapshot of one store. Stack 0 is the empty one.
using FrameId = std::uint32_t;
using StackId = std::uint32_t;

/// These are positions in one snapshot's tables. Position 0 is "none", or the root container.
using TextId = std::uint32_t;
using ContainerId = std::uint32_t;
using ResourceId = std::uint32_t;

using Duration = std::chrono::nanoseconds;
using WallTime = std::chrono::sys_time<Duration>;

/// A moment in hundredths of a second. It wraps, so only differences count: see `Snapshot::age`.
using Tick = std::uint32_t;
inline constexpr Duration tickLength = std::chrono::milliseconds(10);

} // namespace loomglass
