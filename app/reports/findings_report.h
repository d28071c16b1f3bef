#pragma once

#include "models/findings/diagnosis.h"

#include <iosfwd>

namespace loomglass {

/// Ready to paste into a ticket: each finding with its advice, its evidence and their stacks.
void writeFindingsText(const Diagnosis& diagnosis, std::ostream& out);
void writeFindingsJson(const Diagnosis& diagnosis, std::ostream& out);

} // namespace loomglass
