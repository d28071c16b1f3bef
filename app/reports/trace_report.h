#pragma once

#include "models/store/symbols.h"
#include "models/store/traces.h"

#include <iosfwd>

namespace loomglass {

/// A line for each step. With `folded`, without the JDK's calls to itself.
void writeTraceText(std::ostream& out, const Symbols& symbols, const Trace& trace, bool folded);
/// Has every step.
void writeTraceJson(std::ostream& out, const Symbols& symbols, const Trace& trace);

} // namespace loomglass
