#pragma once

#include "models/store/history.h"

namespace loomglass::fuzz {

/// Puts the latest snapshot through what the window and the commands do with one, and checks the
/// results.
void examine(const History& history);

/// A small real JVM, from a dump.
const Snapshot& sampleSnapshot();

} // namespace loomglass::fuzz
