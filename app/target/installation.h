#pragma once

#include <filesystem>

namespace loomglass {

/// These lie in `../lib/loomglass` from the running program. Each throws if its file is missing.
std::filesystem::path agentLibrary();
std::filesystem::path demoJar();

} // namespace loomglass
