#pragma once

#include "agent/probes/census/jvmti_stacks.h"
#include "agent/probes/heap/collect_objects.h"

namespace loomglass::agent {

/// One chain of strong references from a root to the object, not always the shortest. The pause
/// ends as soon as it is found.
wire::RootPathT findRootPath(const WalkMeans& means, JvmtiStacks& stacks, jobject object);

} // namespace loomglass::agent
