#pragma once

#include "app/sources/dumps/dump.h"

namespace loomglass::dumps {

/// Makes the moments of one process out of dumps in any order, oldest first. A `Thread.print` is
/// merged into a full dump of the same moment. What has to be left out adds to `warnings`.
std::vector<Dump> arrange(std::vector<Dump> dumps, std::vector<std::string>& warnings);

} // namespace loomglass::dumps
