#pragma once

#include "models/ports/session.h"

namespace loomglass {

/// Suits any kind of session.
std::unique_ptr<Port> makeSourceFilesPort();

} // namespace loomglass
