#include "agent/protocol/channel.h"

#include "agent/protocol/region.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <cstring>

namespace loomglass::protocol {
namespace {

constexpr std::uint32_t maxCommandSize = 16U << 20;

/// The one datagram that crosses the socket: the version, the region and the two doorbells.
struct Handover {
    using Descriptors = std::array<int, 3>;

    std::uint32_t version = protocolVersion;
    iovec payload{&version, sizeof version};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> control{};
    msghdr header{.msg_iov = &payload,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = control.size()};
};

UniqueFd makeDoorbell() {
    return UniqueFd(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"));
}

Region* mapRegion(const UniqueFd& memory) {
    struct stat status{};
    checked(fstat(memory.get(), &status), "fstat");
    const int seals = checked(fcntl(memory.get(), F_GET_SEALS), "reading the region's seals");
    if (status.st_size != sizeof(Region) || (seals & F_SEAL_SHRINK) == 0) {
        throw Malformed("The agent's shared memory has the wrong size or is not sealed.");
    }
    void* address =
        mmap(nullptr, sizeof(Region), PROT_READ | PROT_WRITE, MAP_SHARED, memory.get(), 0);
    checked(address == MAP_FAILED ? -1 : 0, "mapping the shared region");
    return static_cast<Region*>(address);
}

} // namespace

std::unique_ptr<Channel> Channel::offer(UniqueFd socket) {
    const UniqueFd memory(
        checked(memfd_create("loomglass", MFD_CLOEXEC | MFD_ALLOW_SEALING), "memfd_create"));
    checked(ftruncate(memory.get(), sizeof(Region)), "sizing the shared region");
    checked(fcntl(memory.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), "sealing");
    std::unique_ptr<Channel> channel(
        new Channel(Side::Agent, std::move(socket), memory, makeDoorbell(), makeDoorbell()));

    Handover handover;
    const Handover::Descriptors descriptors{memory.get(), channel->peerBell_.get(),
                                            channel->ownBell_.get()};
    cmsghdr* rights = CMSG_FIRSTHDR(&handover.header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof descriptors);
    std::memcpy(CMSG_DATA(rights), descriptors.data(), sizeof descriptors);
    checked(sendmsg(channel->socket(), &handover.header, MSG_NOSIGNAL | MSG_DONTWAIT), "handover");
    return channel;
}

std::unique_ptr<Channel> Channel::take(UniqueFd socket) {
    Handover handover;
    const auto received = checked(recvmsg(socket.get(), &handover.header, MSG_CMSG_CLOEXEC),
                                  "The agent did not answer");
    Handover::Descriptors descriptors{-1, -1, -1};
    const cmsghdr* rights = CMSG_FIRSTHDR(&handover.header);
    if (rights != nullptr && rights->cmsg_type == SCM_RIGHTS) {
        std::memcpy(descriptors.data(), CMSG_DATA(rights),
                    std::min(rights->cmsg_len - CMSG_LEN(0), sizeof descriptors));
    }
    const UniqueFd memory(descriptors[0]);
    UniqueFd ownBell(descriptors[1]);
    UniqueFd peerBell(descriptors[2]);
    if (received == sizeof handover.version && handover.version != protocolVersion) {
        throw Malformed("This JVM has loaded the agent of another Loomglass release, and a JVM "
                        "cannot unload one. Use that release, or restart the JVM.");
    }
    if (received != sizeof handover.version || !peerBell) {
        throw Malformed("The agent refused the connection: it serves only the JVM's own user and "
                        "root, and a limited number of clients at once.");
    }
    return std::unique_ptr<Channel>(new Channel(Side::Client, std::move(socket), memory,
                                                std::move(ownBell), std::move(peerBell)));
}

Channel::Channel(Side side, UniqueFd socket, const UniqueFd& memory, UniqueFd ownBell,
                 UniqueFd peerBell)
    : socket_(std::move(socket)),
      ownBell_(std::move(ownBell)),
      peerBell_(std::move(peerBell)),
      region_(mapRegion(memory), [](Region* region) { munmap(region, sizeof(Region)); }),
      out_(side == Side::Agent ? RingEnd(region_->toClient, region_->toClientData)
                               : RingEnd(region_->toAgent, region_->toAgentData)),
      in_(side == Side::Agent ? RingEnd(region_->toAgent, region_->toAgentData)
                              : RingEnd(region_->toClient, region_->toClientData)),
      maxIncoming_(side == Side::Agent ? maxCommandSize : MessageHeader::maxSize) {}

void Channel::send(Message message) {
    const std::scoped_lock lock(sendMutex_);
    backlog_ += sizeof(MessageHeader) + message.body().size();
    outbox_.push_back(std::move(message));
    try {
        flush();
    } catch (const Malformed&) {
        // The receiving thread meets the same damage, and it is the one that can hang up.
        eventfd_write(ownBell_.get(), 1);
    }
}

std::size_t Channel::backlog() const {
    const std::scoped_lock lock(sendMutex_);
    return backlog_;
}

void Channel::flush() {
    const std::size_t before = backlog_;
    while (!outbox_.empty()) {
        const Message& front = outbox_.front();
        const std::span header(reinterpret_cast<const std::uint8_t*>(&front.header()),
                               sizeof(MessageHeader));
        const auto rest = frontSent_ < header.size()
                              ? header.subspan(frontSent_)
                              : front.body().subspan(frontSent_ - header.size());
        const std::size_t count = out_.write(rest);
        frontSent_ += count;
        backlog_ -= count;
        if (frontSent_ == header.size() + front.body().size()) {
            outbox_.pop_front();
            frontSent_ = 0;
        } else if (count < rest.size()) {
            break;
        }
    }
    if (backlog_ != before) {
        eventfd_write(peerBell_.get(), 1);
    }
}

bool Channel::fill(std::span<std::uint8_t> target, std::size_t& filled) {
    filled += in_.read(target.subspan(filled));
    return filled == target.size();
}

std::optional<Message> Channel::receive() {
    eventfd_t rung = 0;
    eventfd_read(ownBell_.get(), &rung);
    {
        const std::scoped_lock lock(sendMutex_);
        flush();
    }
    if (!fill({reinterpret_cast<std::uint8_t*>(&incoming_), sizeof incoming_}, headerFilled_)) {
        return std::nullopt;
    }
    if (incoming_.size > maxIncoming_) {
        throw Malformed("A message in the shared ring is too large.");
    }
    if (!body_) {
        body_ = allocateBody(incoming_.size);
    }
    const std::size_t before = bodyFilled_;
    const bool whole = fill({body_.get(), incoming_.size}, bodyFilled_);
    if (bodyFilled_ != before) {
        eventfd_write(peerBell_.get(), 1);
    }
    if (!whole) {
        return std::nullopt;
    }
    headerFilled_ = bodyFilled_ = 0;
    return Message(incoming_, std::exchange(body_, nullptr));
}

} // namespace loomglass::protocol
