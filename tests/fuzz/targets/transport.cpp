#include "tests/fuzz/channel_pair.h"
#include "tests/fuzz/message_maker.h"
#include "tests/fuzz/target.h"

#include <sys/mman.h>
#include <sys/socket.h>

namespace loomglass::fuzz {
namespace {

using protocol::checked;
using protocol::UniqueFd;

/// Looks at the handover and leaves it in the socket.
std::shared_ptr<protocol::Region> peekAtRegion(int socket) {
    std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr header{.msg_control = control.data(), .msg_controllen = CMSG_LEN(sizeof(int))};
    checked(recvmsg(socket, &header, MSG_PEEK), "recvmsg");
    int descriptor = -1;
    std::memcpy(&descriptor, &control[CMSG_LEN(0)], sizeof descriptor);
    const UniqueFd memory(descriptor);
    void* address = mmap(nullptr, sizeof(protocol::Region), PROT_READ | PROT_WRITE, MAP_SHARED,
                         memory.get(), 0);
    checked(address == MAP_FAILED ? -1 : 0, "mmap");
    return {static_cast<protocol::Region*>(address),
            [](protocol::Region* region) { munmap(region, sizeof *region); }};
}

void scribble(protocol::RingCounters& counters, std::span<std::uint8_t> data, Choices& choices) {
    if (const std::size_t where = choices.below(4); where < 2) {
        (where == 0 ? counters.written : counters.read) +=
            choices.below(2) == 0 ? choices.below(64) - 32 : choices.wild(8);
    } else {
        const std::size_t at = (counters.read + choices.below(48)) % data.size();
        data[at] = choices.raw<std::uint8_t>();
    }
}

struct Direction {
    protocol::Channel& from;
    protocol::Channel& to;
    protocol::RingCounters& counters;
    std::span<std::uint8_t> data;
    std::deque<protocol::Message> underWay;

    void send(Choices& choices) {
        constexpr std::size_t pastTheSmallRing = 150'000;
        const std::size_t size = choices.below(choices.below(8) == 0 ? pastTheSmallRing : 64);
        underWay.push_back(
            messageOf(choices.raw<std::uint8_t>(), std::string(size, static_cast<char>(size))));
        from.send(underWay.back());
    }

    void receive(bool intact) {
        if (const auto message = to.receive(); message && intact) {
            require(!underWay.empty() && message->header().type == underWay.front().header().type &&
                        std::ranges::equal(message->body(), underWay.front().body()),
                    "messages come whole and in order");
            underWay.pop_front();
        }
    }
};

} // namespace

ChannelPair::ChannelPair() {
    std::array<int, 2> sockets{};
    checked(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), "socketpair");
    agent = protocol::Channel::offer(UniqueFd(sockets[0]));
    region = peekAtRegion(sockets[1]);
    client = protocol::Channel::take(UniqueFd(sockets[1]));
}

void runRing(std::string_view input) {
    Choices choices(input);
    protocol::RingCounters counters{};
    std::vector<std::uint8_t> data(1 + choices.below(64));
    protocol::RingEnd writer(counters, data);
    protocol::RingEnd reader(counters, data);
    while (!choices.empty()) {
        std::vector<std::uint8_t> bytes(choices.below(100));
        if (choices.below(16) == 0) {
            scribble(counters, data, choices);
        }
        try {
            const std::size_t moved =
                choices.below(2) == 0 ? writer.write(bytes) : reader.read(bytes);
            require(moved <= std::min(bytes.size(), data.size()), "an end stays within the ring");
        } catch (const protocol::Malformed&) {
            continue;
        }
    }
}

void runChannel(std::string_view input) {
    Choices choices(input);
    const ChannelPair pair;
    protocol::Region& region = *pair.region;
    std::array directions{
        Direction{*pair.agent, *pair.client, region.toClient, region.toClientData},
        Direction{*pair.client, *pair.agent, region.toAgent, region.toAgentData}};
    bool intact = true;
    while (!choices.empty()) {
        Direction& direction = directions.at(choices.below(2));
        if (choices.rarely()) {
            intact = false;
            scribble(direction.counters, direction.data, choices);
        } else if (choices.below(3) == 0) {
            direction.send(choices);
        } else {
            try {
                direction.receive(intact);
            } catch (const protocol::Malformed&) {
                require(!intact, "only damage is refused");
                return;
            }
        }
    }
}

} // namespace loomglass::fuzz
