#pragma once

#include "models/store/symbols.h"

#include <QString>

namespace loomglass {

/// What tells stacks with one `stackTitle` apart: "from Checkout.run · in Semaphore.acquire".
QString stackDetail(const Symbols& symbols, StackId stackId);

} // namespace loomglass
