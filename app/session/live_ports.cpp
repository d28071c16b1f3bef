#include "app/session/census_port.h"
#include "app/session/live_feature.h"

namespace loomglass {

std::vector<std::unique_ptr<Port>> makeLivePorts(const LiveContext& context) {
    std::vector<std::unique_ptr<Port>> ports;
    ports.push_back(makeCensusPort(context));
    return ports;
}

} // namespace loomglass
