#include "app/cli/command.h"
#include "app/target/launch.h"

#include <fmt/format.h>

#include <atomic>
#include <csignal>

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

class RunCommand : public Command {
public:
    Usage usage() override {
        return {"run",
                "Run a Java program with the agent loaded",
                {{"--light", &spec_.light,
                  "Do without breakpoints and exact frame pops, which cost what a debugger costs"},
                 {"COMMAND", &spec_.command,
                  "After --: java and its arguments, or a script, mvn or gradle"}},
                &spec_.command};
    }

    int run(Console& console) override {
        const ChildProcess child(withAgent(spec_));
        forwardSignalsTo(child.pid());
        console.note(fmt::format(
            "Loomglass: {}.{}",
            startsJavaDirectly(spec_) ? fmt::format("the JVM is pid {}", child.pid())
                                      : "`loomglass-cli list` shows the JVM's pid",
            spec_.light ? "" : " Full mode costs what a debugger costs; --light does not."));
        return child.awaitExit();
    }

private:
    LaunchSpec spec_;
};

} // namespace

CommandPtr makeRunCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace loomglass::cli
