#pragma once

#include "agent/probes/locals/value_writer.h"

namespace loomglass::agent {

/// A thread's task, park blocker, scoped values and ThreadLocals.
std::vector<WireValue> describeContext(FieldReader& fields, ValueWriter& writer, jthread thread);

} // namespace loomglass::agent
