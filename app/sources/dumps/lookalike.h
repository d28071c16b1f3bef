#pragma once

#include <string_view>

namespace loomglass::dumps {

/// What a file that starts so is, such as "a heap dump", if it certainly holds no text; else empty.
std::string_view binaryKindOf(std::string_view start);
/// What a file that starts so, and holds no dump, looks like.
std::string_view lookalikeOf(std::string_view start);

} // namespace loomglass::dumps
