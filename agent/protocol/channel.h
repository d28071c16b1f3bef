#pragma once

#include "agent/protocol/message.h"
#include "agent/protocol/ring.h"
#include "agent/protocol/unique_fd.h"

#include <deque>
#include <mutex>
#include <optional>

namespace loomglass::protocol {

struct Region;

/// One side of a connection. Sending never blocks and is safe from any thread. One thread polls
/// `doorbell` and `socket`, and calls `receive`.
class Channel {
public:
    /// The agent's side: makes the region and hands it over through an accepted socket.
    static std::unique_ptr<Channel> offer(UniqueFd socket);
    /// The client's side: waits for that handover, as long as the socket's receive timeout allows.
    static std::unique_ptr<Channel> take(UniqueFd socket);

    /// Readable when `receive` has work.
    int doorbell() const { return ownBell_.get(); }
    /// Readable when the other side has gone.
    int socket() const { return socket_.get(); }

    void send(Message message);
    /// The bytes that wait for room in the ring.
    std::size_t backlog() const;

    /// Also moves the backlog on. Call it until it gives nothing. Throws `Malformed`.
    std::optional<Message> receive();

private:
    enum class Side { Agent, Client };
    using Mapping = std::unique_ptr<Region, void (*)(Region*)>;

    Channel(Side side, UniqueFd socket, const UniqueFd& memory, UniqueFd ownBell,
            UniqueFd peerBell);

    void flush();
    bool fill(std::span<std::uint8_t> target, std::size_t& filled);

    UniqueFd socket_;
    UniqueFd ownBell_;
    UniqueFd peerBell_;
    Mapping region_;
    RingEnd out_;
    RingEnd in_;
    std::uint32_t maxIncoming_;

    mutable std::mutex sendMutex_;
    std::deque<Message> outbox_;
    std::size_t frontSent_ = 0;
    std::size_t backlog_ = 0;

    MessageHeader incoming_;
    std::size_t headerFilled_ = 0;
    std::shared_ptr<std::uint8_t> body_;
    std::size_t bodyFilled_ = 0;
};

} // namespace loomglass::protocol
