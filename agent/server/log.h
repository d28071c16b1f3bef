#pragma once

#include <string>
#include <string_view>

// The agent's log. It goes to a file of bounded size, and never to the target's output.

namespace loomglass::agent {

/// Until this is called, messages go nowhere.
void openLog(const std::string& path);
/// Removes the file if it holds no warning, so that JVMs leave nothing behind.
void removeQuietLog();

void logInfo(std::string_view message) noexcept;
void logWarning(std::string_view message) noexcept;

} // namespace loomglass::agent
