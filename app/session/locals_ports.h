#pragma once

#include "app/session/live_feature.h"

namespace loomglass {

std::unique_ptr<Port> makeLocalsPort(const LiveContext& context);
std::unique_ptr<Port> makeStopsPort(const LiveContext& context);

} // namespace loomglass
