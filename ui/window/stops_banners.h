#pragma once

#include "ui/window/features.h"

namespace loomglass {

/// Shows while Loomglass holds any thread.
QWidget* heldBanner(Workspace& workspace);
/// Shows while there are breakpoints, with those that wait or have let threads through.
QWidget* breakpointsBanner(Workspace& workspace);

} // namespace loomglass
