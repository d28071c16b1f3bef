#pragma once

#include "app/target/java_command.h"
#include "app/target/local_process.h"

namespace loomglass {

/// What can be learnt about a process without touching it.
struct Inspection {
    /// It has a JVM's library, or is called `java` and may not be examined.
    bool isJvm = false;
    bool hasAgent = false;
    /// The main class, or the jar's file name.
    std::string name;
    std::string javaVersion;
    JavaCommand command;
    /// Why Loomglass cannot read it, with the remedy.
    std::string refusal;
    /// Why it would not load the agent, with the remedy. An agent that is there already can serve.
    std::string loadRefusal;
};

Inspection inspect(const LocalProcess& process);

/// The number, if the user has no name.
std::string userName(uid_t uid);

/// For messages: how to start a JVM so that nothing needs to be loaded into it later.
inline constexpr std::string_view startWithAgent =
    "start it with `loomglass-cli run` or with -agentpath:$(loomglass-cli agent-path)";

} // namespace loomglass
