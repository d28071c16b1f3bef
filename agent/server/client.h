#pragma once

#include "agent/protocol/channel.h"
#include "agent/server/stream.h"

#include <atomic>
#include <set>

namespace loomglass::agent {

using ClientId = std::uint64_t;

/// One connection, and the requests that it has open.
class Client : public Sink {
public:
    Client(ClientId id, std::unique_ptr<protocol::Channel> channel)
        : id_(id), channel_(std::move(channel)) {}

    ClientId id() const { return id_; }
    protocol::Channel& channel() const { return *channel_; }

    void send(const protocol::Message& message) override { channel_->send(message); }
    std::size_t backlog() const override { return channel_->backlog(); }

    /// Throws `Malformed` if the client has more requests open than any real one would.
    void open(protocol::RequestId request);
    /// Says whether it was still open.
    bool close(protocol::RequestId request);
    void closeAll();
    bool isOpen(protocol::RequestId request) const;

private:
    ClientId id_;
    std::unique_ptr<protocol::Channel> channel_;
    mutable std::mutex mutex_;
    std::set<protocol::RequestId> open_;
};

/// A command that is being answered. A handler may keep a copy and answer later, from any thread.
class Request {
public:
    Request(std::shared_ptr<Client> client, protocol::RequestId id)
        : client_(std::move(client)), id_(id) {}

    const std::shared_ptr<Client>& client() const { return client_; }
    /// The client has cancelled it, or has left.
    bool cancelled() const { return !client_->isOpen(id_); }

    /// Sends a part of the answer. The request stays open.
    void reply(const protocol::Message& message) const;
    void progress(double share) const;
    /// One of these ends every request. Later calls do nothing.
    void done() const;
    void fail(std::string_view reason) const;

private:
    std::shared_ptr<Client> client_;
    protocol::RequestId id_;
};

} // namespace loomglass::agent
