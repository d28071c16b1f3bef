#pragma once

#include "app/sources/dumps/dump.h"

namespace loomglass::dumps {

/// Adds to a full dump what a `Thread.print` knows: states, carriers, lock owners and awaited
/// classes. The two were not taken at once, so only threads that have not moved gain anything.
void merge(Dump& full, const Dump& print);

} // namespace loomglass::dumps
