#pragma once

#include "ui/window/features.h"

namespace loomglass {

QAction* freezeAction(const ActionContext& context);
QAction* refreshAction(const ActionContext& context);

/// Says why a live session gets no more data.
QWidget* endBanner(Workspace& workspace);
/// Offers to find the threads that the JVM does not list.
QWidget* unlistedBanner(Workspace& workspace);
/// Says why the filter makes no sense, once the user has stopped typing.
QWidget* filterBanner(Workspace& workspace);

} // namespace loomglass
