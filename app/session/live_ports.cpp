#include "app/session/census_port.h"
#include "app/session/heap_port.h"
#include "app/session/live_feature.h"
#include "app/session/locals_ports.h"

namespace loomglass {

std::vector<std::unique_ptr<Port>> makeLivePorts(const LiveContext& context) {
    std::vector<std::unique_ptr<Port>> ports;
    ports.push_back(makeCensusPort(context));
    ports.push_back(makeLocalsPort(context));
    ports.push_back(makeStopsPort(context));
    ports.push_back(makeHeapPort(context));
    return ports;
}

} // namespace loomglass
