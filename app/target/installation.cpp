#include "app/target/installation.h"

#include "agent/protocol/rendezvous.h"

namespace loomglass {
namespace {

std::filesystem::path installedFile(const char* name) {
    const auto program = std::filesystem::read_symlink("/proc/self/exe");
    auto file = program.parent_path().parent_path() / "lib/loomglass" / name;
    if (!exists(file)) {
        throw std::runtime_error(file.string() + " is missing. Build or install Loomglass again.");
    }
    return file;
}

} // namespace

std::filesystem::path agentLibrary() {
    return installedFile(protocol::agentFileName);
}

std::filesystem::path demoJar() {
    return installedFile("shop-service.jar");
}

} // namespace loomglass
