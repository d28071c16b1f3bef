#pragma once

#include <cstdint>

/// A stream that goes past any of these is refused. Sums start again with each keyframe.
namespace loomglass::stream_limits {

inline constexpr std::size_t stackDepth = 100'000;
inline constexpr std::size_t textBytes = 1'000'000;
/// Of all texts, with their entries in the table.
inline constexpr std::size_t allTextBytes = 1'000'000'000;
/// Frames share their names in the stream, but not in the store or in a report. Together they may
/// spell out `frameTextBytes`, and `textBytesPerFrame` more for each.
inline constexpr std::size_t frameTextBytes = 16'000'000;
inline constexpr std::size_t textBytesPerFrame = 1000;
/// Of any count, and any length of time in nanoseconds: 73 years.
inline constexpr std::int64_t figure = std::int64_t{1} << 61;
/// Of any moment, in nanoseconds since 1970: the year 2116.
inline constexpr std::int64_t time = std::int64_t{1} << 62;

} // namespace loomglass::stream_limits
