#include "app/target/inspection.h"

#include "agent/protocol/rendezvous.h"
#include "app/target/jdks.h"
#include "app/target/perf_data.h"

#include <fmt/format.h>

#include <pwd.h>

#include <array>

namespace loomglass {
namespace {

/// The first file in `/proc/PID/maps` whose path contains `part`. If it has been replaced since,
/// the kernel's " (deleted)" is part of the answer.
std::string mappedFile(std::string_view maps, std::string_view part) {
    const auto at = maps.find(part);
    if (at == std::string_view::npos) {
        return {};
    }
    const auto start = std::min(maps.find('/', maps.rfind('\n', at) + 1), at);
    return std::string(maps.substr(start, maps.find('\n', at) - start));
}

std::string versionBesideLibrary(const LocalProcess& process, const std::filesystem::path& libjvm) {
    // After an upgrade in place, the files describe another JDK than the one that runs.
    if (libjvm.filename() != "libjvm.so") {
        return {};
    }
    // The library is in lib/server; up to JDK 8, in jre/lib/amd64/server.
    for (const char* release : {"../../release", "../../../../release"}) {
        auto version = versionInRelease(process.readFile(libjvm.parent_path() / release));
        if (!version.empty()) {
            return version;
        }
    }
    return {};
}

/// With the options that the environment adds, in the order in which the JVM applies them.
JavaCommand commandOfProcess(const LocalProcess& process) {
    std::vector<std::string> words = splitJavaOptions(process.variable("JAVA_TOOL_OPTIONS") + ' ' +
                                                      process.variable("JDK_JAVA_OPTIONS"));
    const auto arguments = process.arguments();
    if (!arguments.empty()) {
        words.insert(words.end(), arguments.begin() + 1, arguments.end());
    }
    auto command =
        JavaCommand::parse(words, [&](const std::string& path) { return process.readFile(path); });
    std::ranges::move(splitJavaOptions(process.variable("_JAVA_OPTIONS")),
                      std::back_inserter(command.options));
    return command;
}

std::string displayNameOf(const LocalProcess& process, const JavaCommand& command) {
    // The arguments of jshell, or of a program that embeds a JVM, name no main class.
    if (process.status().name != "java" || command.main.empty()) {
        return process.status().name;
    }
    return std::filesystem::path(command.main).filename();
}

std::string whyUnreadable(const LocalProcess& process, std::string_view maps,
                          const Inspection& found) {
    const LocalProcess::Status& status = process.status();
    const std::int64_t pid = process.pid();
    if (status.threadGroup != pid) {
        return fmt::format("{} is a thread of process {}. Use that pid.", pid, status.threadGroup);
    }
    if (::geteuid() != 0 && ::geteuid() != status.uid) {
        return fmt::format("Process {} belongs to user {}. Run Loomglass as that user or as root.",
                           pid, userName(status.uid));
    }
    if (maps.empty() && !process.arguments().empty()) {
        return fmt::format("The kernel does not let Loomglass examine process {} of user {}. Run "
                           "Loomglass as root with CAP_SYS_PTRACE.",
                           pid, userName(status.uid));
    }
    if (!found.isJvm) {
        return fmt::format("Process {} ({}) is not a JVM. `loomglass-cli list` shows the JVMs.",
                           pid, status.name);
    }
    if (!mappedFile(maps, "/libj9vm").empty()) {
        return fmt::format("Process {} runs OpenJ9. Run the program on a HotSpot JDK.", pid);
    }
    if (isTooOld(found.javaVersion)) {
        return fmt::format("Process {} runs JDK {}. Run the program on JDK {} or later.", pid,
                           found.javaVersion, oldestJdk);
    }
    if (status.state == 'T' || status.state == 't') {
        return fmt::format("Process {0} is stopped. Resume it with `kill -CONT {0}`.", pid);
    }
    return {};
}

std::string whyUnloadable(std::int64_t pid, const JavaCommand& command, std::string_view perfData) {
    if (command.sets("+DisableAttachMechanism") ||
        perfDataText(perfData, "sun.rt.jvmCapabilities").starts_with('0')) {
        return fmt::format("Process {} has attach turned off. Restart it without "
                           "-XX:+DisableAttachMechanism, or {}.",
                           pid, startWithAgent);
    }
    if (command.sets("-EnableDynamicAgentLoading")) {
        return fmt::format("Process {} does not load agents while it runs. Restart it with "
                           "-XX:+EnableDynamicAgentLoading, or {}.",
                           pid, startWithAgent);
    }
    return {};
}

} // namespace

Inspection inspect(const LocalProcess& process) {
    Inspection found;
    const std::string maps = process.readEntry("maps");
    const std::string libjvm = mappedFile(maps, "/libjvm.so");
    found.isJvm = maps.empty() ? process.status().name == "java" : !libjvm.empty();
    if (found.isJvm) {
        // The file that is mapped cannot be a leftover of another JVM with this pid.
        const std::string perfData = process.readFile(mappedFile(maps, "/hsperfdata_"));
        found.hasAgent = !mappedFile(maps, protocol::agentFileName).empty();
        found.command = commandOfProcess(process);
        found.name = displayNameOf(process, found.command);
        found.javaVersion = perfDataText(perfData, "java.property.java.version");
        if (found.javaVersion.empty()) {
            found.javaVersion = versionBesideLibrary(process, libjvm);
        }
        found.loadRefusal = whyUnloadable(process.pid(), found.command, perfData);
    }
    found.refusal = whyUnreadable(process, maps, found);
    return found;
}

std::string userName(uid_t uid) {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    ::getpwuid_r(uid, &entry, texts.data(), texts.size(), &found);
    return found ? found->pw_name : std::to_string(uid);
}

} // namespace loomglass
