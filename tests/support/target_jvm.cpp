#include "tests/support/target_jvm.h"

#include "agent/protocol/rendezvous.h"
#include "app/target/local_targets.h"
#include "tests/support/paths.h"

namespace loomglass::test {

Arguments javaCommand(int jdk, const std::string& mainClass, const JvmOptions& options) {
    Arguments command{jdkHome(jdk) / "bin/java", "-cp", targetsClasspath(),
                      "-XX:-CreateCoredumpOnCrash", "-XX:+ErrorFileToStderr"};
    if (options.agent == Agent::Light) {
        command.push_back("-agentpath:" + agentPath());
    } else if (options.agent == Agent::Full) {
        command.push_back("-agentpath:" + agentPath() + "=full");
        command.emplace_back("-XX:-EliminateAllocations");
    }
    command.insert(command.end(), options.flags.begin(), options.flags.end());
    command.push_back(mainClass);
    command.insert(command.end(), options.arguments.begin(), options.arguments.end());
    return command;
}

std::string turmoilFlag() {
    return "-javaagent:" + (buildDirectory() / "tests/targets.jar").string();
}

TargetJvm::TargetJvm(int jdk, const std::string& mainClass, const JvmOptions& options)
    : Process(javaCommand(jdk, mainClass, options), options.process),
      jdk_(jdk),
      user_(options.process.user.value_or(::geteuid())) {
    if (!options.ready.empty()) {
        waitFor(options.ready);
    }
}

TargetJvm::~TargetJvm() {
    const std::string output = err() + out();
    for (const char* sign :
         {"A fatal error has been detected", "FATAL ERROR in native method", "terminate called"}) {
        if (const auto at = output.find(sign); at != std::string::npos) {
            ADD_FAILURE() << "The JVM crashed:\n" << output.substr(at, 8000);
        }
    }
    // A killed JVM cannot clear these away.
    const std::filesystem::path directory = protocol::agentDirectory(user_);
    std::error_code ignored;
    std::filesystem::remove(directory / protocol::agentSocketName(pid()), ignored);
    std::filesystem::remove("/tmp/.java_pid" + target(), ignored);
    if (!testing::Test::HasFailure()) {
        std::filesystem::remove(directory / protocol::agentLogName(pid()), ignored);
    }
}

SessionPtr TargetJvm::attach() const {
    return LocalTargets().attach(pid(), {});
}

std::string TargetJvm::jcmd(const Arguments& arguments) const {
    Arguments command{jdkHome(jdk_) / "bin/jcmd", target()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const Outcome outcome = run(command);
    if (outcome.exitCode != 0) {
        throw std::runtime_error("jcmd failed: " + outcome.out + outcome.err);
    }
    return outcome.out;
}

SnapshotPtr refresh(const SessionPtr& session) {
    return session->port<CensusPort>()->refresh({});
}

} // namespace loomglass::test
