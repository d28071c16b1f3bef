#include "app/target/local_targets.h"

#include "app/session/file_session.h"

namespace loomglass {

std::vector<JvmProcess> LocalTargets::runningJvms() {
    return {};
}
std::vector<Jdk> LocalTargets::installedJdks() {
    return {};
}
LaunchSpec LocalTargets::demo() {
    return {};
}
SessionPtr LocalTargets::attach(std::int64_t /*pid*/, const Work& /*work*/) {
    throw std::runtime_error("This build cannot attach.");
}
SessionPtr LocalTargets::launch(const LaunchSpec& /*spec*/, const Work& /*work*/) {
    throw std::runtime_error("This build cannot launch.");
}
SessionPtr LocalTargets::openFiles(const std::vector<std::string>& paths, const Work& work) {
    (void)paths, (void)work;
    throw std::runtime_error("This build cannot read files.");
}
SessionPtr LocalTargets::openText(std::string text, const Work& work) {
    (void)text, (void)work;
    throw std::runtime_error("This build cannot read files.");
}
SessionPtr LocalTargets::open(const std::string& target, const Work& work) {
    return openFiles({target}, work);
}

} // namespace loomglass
