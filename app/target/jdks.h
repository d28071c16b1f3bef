#pragma once

#include "models/ports/targets.h"

#include <filesystem>
#include <optional>

namespace loomglass {

inline constexpr int oldestJdk = 21;

/// The version in the text of a JDK's `release` file; empty if there is none.
std::string versionInRelease(std::string_view release);
/// False for an empty version, which is unknown.
bool isTooOld(const std::string& version);

/// The JDK of a `java` program, which is looked up in PATH unless it has a slash.
std::optional<Jdk> jdkOfProgram(const std::filesystem::path& java);
/// See `Targets::installedJdks`.
std::vector<Jdk> findJdks();

} // namespace loomglass
