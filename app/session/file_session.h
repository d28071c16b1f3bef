#pragma once

#include "models/ports/session.h"

namespace loomglass {

/// See `Targets::openFiles` and `Targets::openText`.
SessionPtr openFileSession(const std::vector<std::string>& paths, const Work& work);
SessionPtr openTextSession(std::string text, const Work& work);

} // namespace loomglass
