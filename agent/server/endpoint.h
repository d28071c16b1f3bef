#pragma once

#include "agent/protocol/unique_fd.h"

#include <stdexcept>

namespace loomglass::agent {

struct NoPrivateDirectory : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Makes the directory of `rendezvous.h` if need be, and checks that nobody else can use it.
std::string privateDirectory();

/// The socket on which clients find the agent.
class Endpoint {
public:
    /// Whether another copy of the agent already listens in this process.
    static bool isServed(const std::string& directory);

    explicit Endpoint(const std::string& directory);

    int descriptor() const { return socket_.get(); }
    /// A connection from the JVM's own user or from root; nothing for anyone else.
    protocol::UniqueFd accept() const;
    void withdraw() const;

private:
    std::string path_;
    protocol::UniqueFd socket_;
};

} // namespace loomglass::agent
