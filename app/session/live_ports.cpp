#include "app/session/census_port.h"
#include "app/session/heap_port.h"
#include "app/session/live_feature.h"
#include "app/session/locals_ports.h"
#include "app/session/recording_port.h"
#include "app/session/source_files_port.h"
#include "app/session/trace_port.h"
#include "app/session/yields_port.h"

namespace loomglass {

std::vector<std::unique_ptr<Port>> makeLivePorts(const LiveContext& context) {
    std::vector<std::unique_ptr<Port>> ports;
    ports.push_back(makeCensusPort(context));
    ports.push_back(makeYieldsPort(context));
    ports.push_back(makeTracePort(context));
    ports.push_back(makeLocalsPort(context));
    ports.push_back(makeStopsPort(context));
    ports.push_back(makeSourceFilesPort());
    ports.push_back(makeHeapPort(context));
    ports.push_back(makeRecordingPort(context));
    return ports;
}

} // namespace loomglass
