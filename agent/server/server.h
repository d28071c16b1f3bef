#pragma once

#include "agent/server/client.h"
#include "agent/server/endpoint.h"

#include <functional>

namespace loomglass::agent {

/// A thread that accepts clients and moves their messages. It never calls into the JVM, so it keeps
/// going whatever the JVM does.
class Server {
public:
    /// Both run on the server's thread.
    struct Listener {
        std::function<void(const Request&, const protocol::Message&)> commandCame;
        std::function<void(const std::shared_ptr<Client>&)> clientLeft;
    };

    Server(const std::string& directory, Listener listener)
        : endpoint_(directory), listener_(std::move(listener)) {}

    void start();
    /// Tells the clients that the JVM is ending, and takes the socket away.
    void sayGoodbye();

private:
    void serveOnce();
    void admit();
    void receiveFrom(const std::shared_ptr<Client>& client) const;
    void dismiss(const std::shared_ptr<Client>& client);

    Endpoint endpoint_;
    Listener listener_;
    /// Only the server's thread changes the list, and it reads it without the lock.
    std::mutex mutex_;
    std::vector<std::shared_ptr<Client>> clients_;
    ClientId lastClient_ = 0;
};

} // namespace loomglass::agent
