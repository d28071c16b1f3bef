#pragma once

#include "agent/probes/heap/collect_objects.h"
#include "agent/probes/heap/tag_sets.h"

namespace loomglass::agent {

class Census;

/// All that one walk from the roots answers.
struct HolderAnswers {
    wire::HoldersT holders;
    wire::ThreadMemoryT memory;
};

/// A census must just have been taken.
HolderAnswers findHolders(const WalkMeans& means, Census& census, const TagSets& sets,
                          const wire::HeapSubjectT& subject);

} // namespace loomglass::agent
