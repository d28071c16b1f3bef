#include "agent/probes/probes.h"

#include "agent/probes/census/census_probe.h"
#include "agent/probes/heap/heap_probe.h"
#include "agent/probes/locals/locals_probe.h"
#include "agent/probes/recording/recording_probe.h"
#include "agent/probes/stops/stops_probe.h"
#include "agent/probes/trace/trace_probe.h"
#include "agent/probes/yields/yields_probe.h"

namespace loomglass::agent {

void addProbes(Context& context) {
    auto& census = context.add<CensusProbe>();
    auto& yields = context.add<YieldsProbe>(census);
    auto& stops = context.add<StopsProbe>(census);
    auto& locals = context.add<LocalsProbe>(census, stops);
    context.add<HeapProbe>(census, locals);
    context.add<TraceProbe>(census, stops);
    context.add<RecordingProbe>(census, yields);
}

} // namespace loomglass::agent
