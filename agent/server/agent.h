#pragma once

#include "agent/jvm/jvmti.h"
#include "agent/probes/probe.h"
#include "agent/protocol/rendezvous.h"
#include "agent/server/server.h"

namespace loomglass::agent {

/// Holds the agent's parts and follows the JVM's life. There is one, and it is never destroyed.
class Agent {
public:
    /// Starts the agent, or passes the options to the one that runs. Fills `problem` on failure.
    static protocol::LoadResult load(JavaVM* vm, const char* options, bool attached,
                                     std::string& problem) noexcept;

private:
    Agent(JavaVM* vm, Options options, bool attached, const std::string& directory);

    void start();
    void startAtLaunch();
    void applyOptions(const Options& options);
    void clientLeft(const std::shared_ptr<Client>& client);
    void shutDown();

    Context context_;
    Server server_;
};

} // namespace loomglass::agent
