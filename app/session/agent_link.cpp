#include "app/session/agent_link.h"

#include "agent/protocol/control_generated.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>

namespace loomglass {

AgentLink::AgentLink(protocol::UniqueFd socket) {
    const timeval patience{.tv_sec = 20};
    protocol::checked(setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience),
                      "setsockopt");
    channel_ = protocol::Channel::take(std::move(socket));
}

void AgentLink::start(OnMessage onStream, std::function<void(std::string)> onEnd) {
    thread_ = std::jthread([this, onStream = std::move(onStream),
                            onEnd = std::move(onEnd)](const std::stop_token& stop) {
        std::string reason;
        try {
            run(onStream);
        } catch (const std::exception& error) {
            reason = error.what();
        }
        shutdown(channel_->socket(), SHUT_RDWR);
        if (!stop.stop_requested()) {
            onEnd(reason);
        }
        const std::scoped_lock lock(mutex_);
        endReason_ = stop.stop_requested() ? "The session is closed." : reason;
        changed_.notify_all();
    });
}

void AgentLink::close() {
    thread_.request_stop();
    shutdown(channel_->socket(), SHUT_RDWR);
    if (thread_.joinable()) {
        thread_.join();
    }
}

/// Ends only by throwing the reason.
void AgentLink::run(const OnMessage& onStream) {
    bool saidGoodbye = false;
    for (;;) {
        std::array<pollfd, 2> watched{
            {{channel_->doorbell(), POLLIN}, {channel_->socket(), POLLIN}}};
        poll(watched.data(), watched.size(), -1);
        // The ring outlives the JVM, and may hold its last words.
        while (const auto message = channel_->receive()) {
            saidGoodbye = saidGoodbye || message->is<wire::Goodbye>();
            message->header().request == protocol::noRequest ? onStream(*message)
                                                             : deliver(*message);
        }
        if (watched[1].revents != 0) {
            throw std::runtime_error(
                saidGoodbye
                    ? "The JVM has exited."
                    : "The JVM has gone without shutting down. It was killed, or it crashed.");
        }
    }
}

void AgentLink::deliver(const protocol::Message& reply) {
    const std::scoped_lock lock(mutex_);
    if (const auto waiting = replies_.find(reply.header().request); waiting != replies_.end()) {
        waiting->second.push_back(reply);
        changed_.notify_all();
    }
}

void AgentLink::post(const protocol::Message& command) {
    const std::scoped_lock lock(mutex_);
    channel_->send(command.forRequest(++lastRequest_));
}

void AgentLink::call(const protocol::Message& command, const Work& work, const OnMessage& onReply) {
    std::unique_lock lock(mutex_);
    const protocol::RequestId id = ++lastRequest_;
    auto& replies = replies_[id];
    channel_->send(command.forRequest(id));
    try {
        for (;;) {
            if (!changed_.wait(lock, work.stop,
                               [&] { return !replies.empty() || !endReason_.empty(); })) {
                throw Cancelled();
            }
            if (replies.empty()) {
                throw std::runtime_error(endReason_);
            }
            const protocol::Message reply = replies.front();
            replies.pop_front();
            if (reply.is<wire::Done>()) {
                replies_.erase(id);
                return;
            }
            lock.unlock();
            if (reply.is<wire::Failure>()) {
                throw std::runtime_error(reply.as<wire::Failure>().reason()->str());
            }
            if (reply.is<wire::Progress>()) {
                work.advance(reply.as<wire::Progress>().share());
            } else if (onReply) {
                onReply(reply);
            }
            lock.lock();
        }
    } catch (...) {
        if (!lock.owns_lock()) {
            lock.lock();
        }
        replies_.erase(id);
        channel_->send(protocol::Message::pack(wire::CancelT{}).forRequest(id));
        throw;
    }
}

} // namespace loomglass
