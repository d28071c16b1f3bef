#pragma once

#include "models/ports/session.h"
#include "tests/support/process.h"

#include <gtest/gtest.h>

namespace loomglass::test {

/// How the agent is loaded at launch. `Full` is what Loomglass's launcher does.
enum class Agent { None, Light, Full };

struct JvmOptions {
    Arguments flags;
    Arguments arguments;
    Agent agent = Agent::None;
    /// The constructor waits for a line that starts so, unless this is empty.
    std::string ready = "READY";
    ProcessOptions process;
};

/// The command that runs a class of `tests/targets`.
Arguments javaCommand(int jdk, const std::string& mainClass, const JvmOptions& options = {});

/// Loads the Java agent that lets a target redefine its classes.
std::string turmoilFlag();

/// A running class of `tests/targets`. It fails the test if the JVM has crashed.
class TargetJvm : public Process {
public:
    TargetJvm(int jdk, const std::string& mainClass, const JvmOptions& options = {});
    ~TargetJvm();

    /// The pid, as a command line has it.
    std::string target() const { return std::to_string(pid()); }
    /// Loads the agent unless it is there. Each call gives a new session, with no census yet.
    SessionPtr attach() const;
    /// The output of the JDK's own tool. Throws if that fails.
    std::string jcmd(const Arguments& arguments) const;

private:
    int jdk_;
    uid_t user_;
};

/// Takes a census now.
SnapshotPtr refresh(const SessionPtr& session);

/// The base of suites that run on each supported JDK:
///
///     using Census = OnEachJdk;
///     LOOMGLASS_ON_EACH_JDK(Census);
///     TEST_P(Census, ListsThreads) { TargetJvm jvm(jdk(), "Idle"); ... }
class OnEachJdk : public testing::TestWithParam<int> {
protected:
    static int jdk() { return GetParam(); }
};

#define LOOMGLASS_ON_EACH_JDK(Suite)                                                               \
    INSTANTIATE_TEST_SUITE_P(Jdk, Suite, testing::Values(21, 25), testing::PrintToStringParamName())

} // namespace loomglass::test
