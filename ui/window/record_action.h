#pragma once

#include "ui/window/features.h"

namespace loomglass {

/// Record, and then Stop. Null for a file.
QAction* recordAction(const ActionContext& context);

} // namespace loomglass
