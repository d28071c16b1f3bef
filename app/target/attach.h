#pragma once

#include "agent/protocol/unique_fd.h"
#include "models/ports/work.h"

namespace loomglass {

/// Connects to the agent in a running JVM, and loads it first if it is not there. No process is
/// signalled until it is known to take that as a request to attach.
protocol::UniqueFd attachToJvm(std::int64_t pid, const Work& work);

} // namespace loomglass
