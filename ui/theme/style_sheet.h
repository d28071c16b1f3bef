#pragma once

#include "ui/theme/theme.h"

namespace loomglass {

/// Styles Qt's own widgets. A widget picks a variant with its "look" property: see `setLook`.
QString styleSheetOf(const Colors& colors);

} // namespace loomglass
