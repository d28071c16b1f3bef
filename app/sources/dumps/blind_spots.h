#pragma once

#include "app/sources/dumps/inference.h"

namespace loomglass::dumps {

/// What this dump cannot show, a sentence each.
std::vector<std::string> blindSpotsOf(const Dump& dump, const Inference& inference);

} // namespace loomglass::dumps
