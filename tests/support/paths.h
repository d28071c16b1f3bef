#pragma once

#include <filesystem>
#include <string>

namespace loomglass::test {

std::filesystem::path buildDirectory();
/// The `tests` directory of the source tree.
std::filesystem::path testsDirectory();
std::string cliPath();
std::string agentPath();

/// From `LOOMGLASS_JDK<feature>` in the environment or at configure time. Throws if there is none.
std::filesystem::path jdkHome(int feature);
/// The programs of `tests/targets`, and Tomcat.
std::string targetsClasspath();

} // namespace loomglass::test
