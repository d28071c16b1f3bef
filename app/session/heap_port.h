#pragma once

#include "app/session/live_feature.h"

namespace loomglass {

std::unique_ptr<Port> makeHeapPort(const LiveContext& context);

} // namespace loomglass
