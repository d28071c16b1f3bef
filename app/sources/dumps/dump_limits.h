#pragma once

#include <cstdint>

/// Input past any of these is refused.
namespace loomglass::dumps::limits {

inline constexpr std::size_t stackDepth = 100'000;
inline constexpr std::size_t textBytes = 1'000'000;
inline constexpr std::size_t jsonNesting = 32;
inline constexpr std::size_t dumpCount = 4096;
/// Of one file, once it is decompressed.
inline constexpr std::int64_t fileBytes = 32'000'000'000;
/// Of the threads, names and distinct stacks of all dumps together.
inline constexpr std::int64_t keptBytes = 4'000'000'000;
/// Past `freeBytes`, that memory is in proportion to the files as they are stored.
inline constexpr std::int64_t freeBytes = 128'000'000;
inline constexpr std::int64_t keptPerStoredByte = 500;

} // namespace loomglass::dumps::limits
