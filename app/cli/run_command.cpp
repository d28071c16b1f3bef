#include "agent/protocol/recording_file.h"
#include "app/cli/recording_parameters.h"
#include "app/session/recording_port.h"
#include "app/target/launch.h"

#include <fmt/ranges.h>

#include <atomic>
#include <csignal>
#include <filesystem>

namespace loomglass::cli {
namespace {

std::atomic<pid_t> foregroundChild;

void forwardSignalsTo(pid_t child) {
    foregroundChild = child;
    struct sigaction action{};
    action.sa_sigaction = [](int number, siginfo_t* info, void*) {
        // What the terminal sends has reached the child too.
        if (info->si_code != SI_KERNEL || number == SIGHUP) {
            ::kill(foregroundChild, number);
        }
    };
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
        ::sigaction(number, &action, nullptr);
    }
}

/// The agent writes the file, so it goes on if this command is killed.
class LaunchRecording {
public:
    LaunchRecording(const RecordingParameters& file, bool oneJvm)
        : file_(file), path_(std::filesystem::absolute(file.path)), oneJvm_(oneJvm) {
        const std::string path = path_;
        if (path.find_first_of(oneJvm ? "," : ",\"") != std::string::npos ||
            path.find("%p") != std::string::npos) {
            throw std::runtime_error(
                path + " has a comma, a quote or %p, which cannot be passed to the agent.");
        }
    }

    std::vector<std::string> agentOptions() const {
        std::vector<std::string> options{
            "record=" + (oneJvm_ ? path_ : path_.parent_path() / nameFor("%p")).string()};
        if (file_.megabytes != 0) {
            options.push_back(fmt::format("record-limit={}", file_.megabytes));
        }
        return options;
    }

    /// The agent would let the program run without a recording.
    void prepare() const {
        clearRecordingPath(file_.path, file_.force);
        protocol::createPrivateFile(file_.path);
        std::filesystem::remove(path_);
    }

    /// A script may start any number of JVMs. If it was one, its file gets the name asked for.
    void gather(Console& console) const {
        std::vector<std::string> files;
        std::error_code failed;
        for (const auto& entry : std::filesystem::directory_iterator(path_.parent_path(), failed)) {
            if (entry.path().filename().string().starts_with(prefix())) {
                files.push_back(entry.path());
            }
        }
        if (files.size() == 1 && !exists(path_, failed)) {
            std::filesystem::rename(files.front(), path_, failed);
        } else if (!files.empty()) {
            console.note(fmt::format("Loomglass: each JVM has its own recording: {}",
                                     fmt::join(files, ", ")));
        } else if (!exists(path_, failed)) {
            console.warn("No JVM has recorded to " + file_.path + ".");
        }
    }

private:
    std::string prefix() const { return fmt::format("{}-{}-", path_.stem().string(), ::getpid()); }
    std::string nameFor(const std::string& pid) const {
        return prefix() + pid + path_.extension().string();
    }

    const RecordingParameters& file_;
    std::filesystem::path path_;
    bool oneJvm_;
};

class RunCommand : public Command {
public:
    Usage usage() override {
        Usage usage{
            "run",
            "Run a Java program with the agent loaded",
            {{"--light", &spec_.light,
              "Do without breakpoints and exact frame pops, which cost what a debugger costs"},
             {"COMMAND", &spec_.command,
              "After --: java and its arguments, or a script, mvn or gradle"}},
            &spec_.command};
        file_.addTo(usage, false);
        return usage;
    }

    int run(Console& console) override {
        file_.check();
        std::optional<LaunchRecording> recording;
        if (!file_.path.empty()) {
            recording.emplace(file_, startsJavaDirectly(spec_));
        }
        Invocation invocation =
            recording ? withAgent(spec_, recording->agentOptions()) : withAgent(spec_);
        if (recording) {
            recording->prepare();
        }
        const ChildProcess child(std::move(invocation));
        forwardSignalsTo(child.pid());
        console.note(fmt::format(
            "Loomglass: {}.{}",
            startsJavaDirectly(spec_) ? fmt::format("the JVM is pid {}", child.pid())
                                      : "`loomglass-cli list` shows the JVM's pid",
            spec_.light ? "" : " Full mode costs what a debugger costs; --light does not."));
        const int exitCode = child.awaitExit();
        if (recording) {
            recording->gather(console);
        }
        return exitCode;
    }

private:
    LaunchSpec spec_;
    RecordingParameters file_;
};

} // namespace

CommandPtr makeRunCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace loomglass::cli
