#include "tests/support/paths.h"

#include "agent/protocol/rendezvous.h"

#include <cstdlib>

namespace loomglass::test {

std::filesystem::path buildDirectory() {
    return BUILD_DIR;
}

std::filesystem::path testsDirectory() {
    return TESTS_DIR;
}

std::string cliPath() {
    return buildDirectory() / "bin/loomglass-cli";
}

std::string agentPath() {
    return buildDirectory() / "lib/loomglass" / protocol::agentFileName;
}

std::filesystem::path jdkHome(int feature) {
    const std::string variable = "LOOMGLASS_JDK" + std::to_string(feature);
    std::filesystem::path home;
    if (const char* chosen = std::getenv(variable.c_str())) {
        home = chosen;
    } else if (feature == 21 || feature == 25) {
        home = feature == 21 ? JDK21_HOME : JDK25_HOME;
    }
    if (home.empty()) {
        throw std::runtime_error("This test needs a JDK: set " + variable + " to its home.");
    }
    return home;
}

std::string targetsClasspath() {
    return (buildDirectory() / "tests/targets.jar").string() + ":" TOMCAT_CLASSPATH;
}

} // namespace loomglass::test
