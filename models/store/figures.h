#pragma once

#include "models/store/ids.h"

#include <string>
#include <string_view>

namespace loomglass {

/// "1,234,567"
std::string formatCount(std::int64_t count);
/// "1 thread", "9,800 threads"
std::string formatCount(std::int64_t count, std::string_view singular);
/// "850 ns", "12 ms", "3.4 s", "5 min 20 s"
std::string formatDuration(Duration duration);
/// "512 B", "1.4 GB", in powers of 1,000
std::string formatBytes(std::int64_t bytes);

} // namespace loomglass
