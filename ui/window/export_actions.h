#pragma once

#include "ui/window/features.h"

namespace loomglass {

/// A submenu with an item for each format. Each exports the moment and the threads on show.
QAction* makeExportMenu(const ActionContext& context);

} // namespace loomglass
