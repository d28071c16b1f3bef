#include "app/target/local_targets.h"

#include "app/session/file_session.h"
#include "app/target/attach.h"
#include "app/target/inspection.h"
#include "app/target/installation.h"
#include "app/target/jdks.h"
#include "app/target/launch.h"

#include <fmt/ranges.h>

#include <charconv>

namespace loomglass {

std::vector<JvmProcess> LocalTargets::runningJvms() {
    std::vector<JvmProcess> jvms;
    for (const std::int64_t pid : LocalProcess::threadedPids()) {
        const auto process = LocalProcess::open(pid);
        if (const Inspection found = process ? inspect(*process) : Inspection(); found.isJvm) {
            const bool mustLoad = found.refusal.empty() && !found.hasAgent;
            jvms.push_back({pid, found.name, fmt::to_string(fmt::join(process->arguments(), " ")),
                            userName(process->status().uid), found.javaVersion,
                            mustLoad ? found.loadRefusal : found.refusal});
        }
    }
    return jvms;
}

std::vector<Jdk> LocalTargets::installedJdks() {
    return findJdks();
}

LaunchSpec LocalTargets::demo() {
    const auto jdks = findJdks();
    if (jdks.empty()) {
        throw std::runtime_error(fmt::format(
            "The demo needs JDK {} or later. Install one, or set JAVA_HOME.", oldestJdk));
    }
    return {{jdks.front().home + "/bin/java", "-Xmx384m", "-jar", demoJar(), "--end-with-parent"}};
}

SessionPtr LocalTargets::attach(std::int64_t pid, const Work& work) {
    return openLiveSession({attachToJvm(pid, work), SourceKind::Attached, pid});
}

SessionPtr LocalTargets::launch(const LaunchSpec& spec, const Work& work) {
    return openLiveSession(launchJvm(spec, work));
}

SessionPtr LocalTargets::openFiles(const std::vector<std::string>& paths, const Work& work) {
    return openFileSession(paths, work);
}

SessionPtr LocalTargets::openText(std::string text, const Work& work) {
    return openTextSession(std::move(text), work);
}

SessionPtr LocalTargets::open(const std::string& target, const Work& work) {
    std::int64_t pid = 0;
    const char* end = target.data() + target.size();
    const auto parsed = std::from_chars(target.data(), end, pid);
    return parsed.ec == std::errc() && parsed.ptr == end ? attach(pid, work)
                                                         : openFiles({target}, work);
}

} // namespace loomglass
