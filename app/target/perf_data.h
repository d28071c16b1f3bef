#pragma once

#include <string>
#include <string_view>

namespace loomglass {

/// The text of a counter in HotSpot's `hsperfdata` file. Empty if it is missing or the file is
/// damaged, which the JVM's user can arrange.
std::string perfDataText(std::string_view file, std::string_view counter);

} // namespace loomglass
