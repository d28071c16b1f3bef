#pragma once

#include "app/session/live_session.h"
#include "app/target/child_process.h"
#include "models/ports/targets.h"

namespace loomglass {

/// Whether the command is `java` itself, and not a script or build tool that starts it.
bool startsJavaDirectly(const LaunchSpec& spec);

/// How to start the program so that its JVM loads the agent, with these further options.
Invocation withAgent(const LaunchSpec& spec, std::vector<std::string> agentOptions = {});

/// Starts the program and waits for the agent in its JVM. See `Targets::launch`.
LiveTarget launchJvm(const LaunchSpec& spec, const Work& work);

} // namespace loomglass
