#pragma once

#include "app/reports/file_exports.h"
#include "models/ports/targets.h"

namespace loomglass {

/// The processes and files of this machine.
class LocalTargets : public Targets {
public:
    std::vector<JvmProcess> runningJvms() override;
    std::vector<Jdk> installedJdks() override;
    LaunchSpec demo() override;

    SessionPtr attach(std::int64_t pid, const Work& work) override;
    SessionPtr launch(const LaunchSpec& spec, const Work& work) override;
    SessionPtr openFiles(const std::vector<std::string>& paths, const Work& work) override;
    SessionPtr openText(std::string text, const Work& work) override;
    Exports& exports() override { return exports_; }

    /// A TARGET of a command line: a pid, or else a file.
    SessionPtr open(const std::string& target, const Work& work);

private:
    FileExports exports_;
};

} // namespace loomglass
