#include "agent/server/client.h"

#include "agent/protocol/control_generated.h"

namespace loomglass::agent {

void Client::open(protocol::RequestId request) {
    constexpr std::size_t maxOpen = 1024;
    const std::scoped_lock lock(mutex_);
    if (!open_.insert(request).second || open_.size() > maxOpen) {
        throw protocol::Malformed("A client has repeated a request, or has too many open.");
    }
}

bool Client::close(protocol::RequestId request) {
    const std::scoped_lock lock(mutex_);
    return open_.erase(request) != 0;
}

void Client::closeAll() {
    const std::scoped_lock lock(mutex_);
    open_.clear();
}

bool Client::isOpen(protocol::RequestId request) const {
    const std::scoped_lock lock(mutex_);
    return open_.contains(request);
}

void Request::reply(const protocol::Message& message) const {
    if (!cancelled()) {
        client_->send(message.forRequest(id_));
    }
}

void Request::progress(double share) const {
    reply(protocol::Message::pack(wire::ProgressT{.share = share}));
}

void Request::done() const {
    if (client_->close(id_)) {
        client_->send(protocol::Message::pack(wire::DoneT{}).forRequest(id_));
    }
}

void Request::fail(std::string_view reason) const {
    if (client_->close(id_)) {
        client_->send(
            protocol::Message::pack(wire::FailureT{.reason = std::string(reason)}).forRequest(id_));
    }
}

} // namespace loomglass::agent
