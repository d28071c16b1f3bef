#include "agent/probes/probes.h"

#include "agent/probes/census/census_probe.h"

namespace loomglass::agent {

void addProbes(Context& context) {
    [[maybe_unused]] auto& census = context.add<CensusProbe>();
}

} // namespace loomglass::agent
