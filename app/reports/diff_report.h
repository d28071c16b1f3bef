#pragma once

#include "models/analysis/diff.h"

#include <iosfwd>

namespace loomglass {

/// Both give the `top` largest changes and unmoved groups, or all for 0.
void writeDiffText(std::ostream& out, const Diff& diff, std::size_t top);
void writeDiffJson(std::ostream& out, const Diff& diff, std::size_t top);

} // namespace loomglass
