#include "app/target/launch.h"

#include "app/target/inspection.h"
#include "app/target/installation.h"
#include "app/target/jdks.h"
#include "app/target/output_relay.h"
#include "app/target/polling.h"
#include "app/target/target_tmp.h"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/ranges.h>

#include <csignal>
#include <random>

namespace loomglass {
namespace {

using namespace std::chrono_literals;

/// Marks what a launch starts. Ancestry would not: Gradle's daemon is nobody's child.
constexpr std::string_view launchVariable = "LOOMGLASS_LAUNCH";

/// Whether this JVM only builds or starts the one that the user means.
bool isBuildTool(const JavaCommand& command) {
    const auto mainHas = [&](std::string_view part) {
        return command.main.find(part) != std::string::npos;
    };
    if (mainHas("plexus.classworlds") || mainHas("org.apache.maven.wrapper")) {
        // These goals run the program inside Maven's own JVM.
        return std::ranges::none_of(command.arguments, [](const std::string& goal) {
            return goal.starts_with("exec:java") || goal.ends_with(":java") || goal == "jetty:run";
        });
    }
    return command.main.empty() || mainHas("org.gradle.launcher") ||
           mainHas("org.gradle.wrapper") || mainHas("gradle-wrapper.jar") ||
           mainHas("gradle-cli-main") || mainHas("org.jetbrains.kotlin.daemon") ||
           (mainHas("GradleWorkerMain") && !command.arguments.empty() &&
            command.arguments[0].find("Test Executor") == std::string::npos);
}

/// A program that Loomglass has started, and asks to end when it lets go.
class LaunchedProgram {
public:
    explicit LaunchedProgram(const LaunchSpec& spec)
        : direct_(startsJavaDirectly(spec)),
          mark_(fmt::format("{}-{:x}", ::getpid(), std::random_device()())) {
        Invocation invocation = withAgent(spec);
        invocation.variables.push_back(fmt::format("{}={}", launchVariable, mark_));
        invocation.detached = true;
        protocol::UniqueFd input;
        protocol::UniqueFd output;
        if (spec.output) {
            input = silentInput();
            output = relay_.emplace(spec.output).takeInlet();
            invocation.streams = {input.get(), output.get(), output.get()};
        }
        child_.emplace(std::move(invocation));
    }

    ~LaunchedProgram() {
        ::kill(-child_->pid(), SIGTERM);
        if (jvm_ && ::getpgid(static_cast<pid_t>(jvm_->pid())) != child_->pid()) {
            jvm_->signal(SIGTERM);
        }
    }

    std::int64_t jvmPid() const { return jvm_->pid(); }

    protocol::UniqueFd connect(const Work& work) {
        const auto start = std::chrono::steady_clock::now();
        while (true) {
            // A build takes as long as it takes; the user can cancel.
            pollFor(std::chrono::years(1), work, [&] { return findJvm() || child_->exitCode(); });
            // A script may end as soon as it has put the JVM in the background.
            if (!jvm_ && (direct_ || child_->exitCode() != 0 ||
                          !pollFor(3s, work, [&] { return findJvm(); }))) {
                reportEarlyEnd(work);
            }
            // The agent listens before the main class is looked for. A JVM that fails at that, or a
            // script's brief helper, is gone in about the time that it took to start.
            const auto trial = std::clamp<std::chrono::nanoseconds>(
                4 * (std::chrono::steady_clock::now() - start), 500ms, 2s);
            if (!pollFor(trial, work, [&] { return !jvm_->alive(); })) {
                if (auto socket = agentSocketOf(*jvm_)) {
                    return socket;
                }
            }
            jvm_.reset();
        }
    }

private:
    static protocol::UniqueFd agentSocketOf(const LocalProcess& process) {
        try {
            return TargetTmp(process).connectToAgent();
        } catch (const std::system_error&) {
            // A process that is on its way out has no root directory any more.
            if (process.root()) {
                throw;
            }
            return {};
        }
    }

    bool findJvm() {
        for (const std::int64_t pid : LocalProcess::threadedPids()) {
            auto process = LocalProcess::open(pid);
            if (process && process->variable(launchVariable) == mark_ && isReady(*process)) {
                jvm_ = std::move(process);
                return true;
            }
        }
        return false;
    }

    /// Whether this is the wanted JVM and its agent listens. Throws if that will never be.
    bool isReady(const LocalProcess& process) const {
        const Inspection found = inspect(process);
        if (!found.hasAgent || (!direct_ && isBuildTool(found.command))) {
            return false;
        }
        if (isTooOld(found.javaVersion)) {
            throw std::runtime_error(found.refusal);
        }
        if (agentSocketOf(process)) {
            return true;
        }
        if (process.age() > 1min && process.hasThreadNamed("Signal Dispatcher")) {
            throw std::runtime_error(
                fmt::format("The agent did not start. See {}.", TargetTmp(process).agentLogPath()));
        }
        return false;
    }

    [[noreturn]] void reportEarlyEnd(const Work& work) const {
        std::string output;
        if (relay_) {
            pollFor(2s, work, [&] { return relay_->ended(); });
            output = boost::trim_copy(relay_->tail());
        }
        throw std::runtime_error(
            fmt::format("The program ended with exit code {} before Loomglass could look at it{}",
                        child_->awaitExit(), output.empty() ? "." : ":\n" + output));
    }

    bool direct_;
    std::string mark_;
    std::optional<OutputRelay> relay_;
    std::optional<ChildProcess> child_;
    std::optional<LocalProcess> jvm_;
};

} // namespace

bool startsJavaDirectly(const LaunchSpec& spec) {
    return !spec.command.empty() && std::filesystem::path(spec.command[0]).filename() == "java";
}

Invocation withAgent(const LaunchSpec& spec, std::vector<std::string> agentOptions) {
    if (spec.command.empty()) {
        throw std::runtime_error("There is no command to launch.");
    }
    if (!spec.light) {
        agentOptions.insert(agentOptions.begin(), "full");
    }
    std::vector<std::string> flags{fmt::format("-agentpath:{}{}{}", agentLibrary().string(),
                                               agentOptions.empty() ? "" : "=",
                                               fmt::join(agentOptions, ","))};
    if (!spec.light) {
        flags.emplace_back("-XX:-EliminateAllocations");
    }

    Invocation invocation{spec.command, spec.directory};
    if (!startsJavaDirectly(spec)) {
        // Every JVM that the command starts reads this variable.
        const char* present = std::getenv("JAVA_TOOL_OPTIONS");
        invocation.variables.push_back(fmt::format(
            R"(JAVA_TOOL_OPTIONS="{}" {})", fmt::join(flags, R"(" ")"), present ? present : ""));
        return invocation;
    }
    const std::filesystem::path java = spec.command[0];
    const auto jdk = jdkOfProgram(java.has_parent_path() ? spec.directory / java : java);
    if (jdk && isTooOld(jdk->version)) {
        throw std::runtime_error(fmt::format("{} is JDK {}. Run the program on JDK {} or later.",
                                             java.string(), jdk->version, oldestJdk));
    }
    invocation.command.insert(invocation.command.begin() + 1, flags.begin(), flags.end());
    return invocation;
}

LiveTarget launchJvm(const LaunchSpec& spec, const Work& work) {
    auto program = std::make_shared<LaunchedProgram>(spec);
    protocol::UniqueFd socket = program->connect(work);
    return {std::move(socket), SourceKind::Launched, program->jvmPid(), program};
}

} // namespace loomglass
