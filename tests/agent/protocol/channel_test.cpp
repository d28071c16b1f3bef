#include "agent/protocol/channel.h"
#include "agent/protocol/control_generated.h"
#include "agent/protocol/region.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <sys/socket.h>

namespace loomglass::protocol {
namespace {

struct ChannelPair {
    ChannelPair() {
        std::array<int, 2> sockets{};
        checked(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), "socketpair");
        agent = Channel::offer(UniqueFd(sockets[0]));
        client = Channel::take(UniqueFd(sockets[1]));
    }

    std::unique_ptr<Channel> agent;
    std::unique_ptr<Channel> client;
};

RC_GTEST_PROP(Ring, PassesBytesOnInOrderHoweverTheyAreCut,
              (const std::vector<std::vector<std::uint8_t>>& pieces)) {
    RingCounters counters{};
    std::array<std::uint8_t, 13> data{};
    RingEnd writer(counters, data);
    RingEnd reader(counters, data);
    std::vector<std::uint8_t> written;
    std::vector<std::uint8_t> read;
    const auto readSome = [&](std::size_t most) {
        std::vector<std::uint8_t> bytes(most);
        read.insert(read.end(), bytes.begin(), bytes.begin() + reader.read(bytes));
    };
    for (const auto& piece : pieces) {
        written.insert(written.end(), piece.begin(), piece.begin() + writer.write(piece));
        readSome(*rc::gen::inRange(0, 20));
    }
    readSome(data.size());
    RC_ASSERT(read == written);
}

TEST(Ring, RefusesCountersThatMakeNoSense) {
    RingCounters counters{};
    std::array<std::uint8_t, 16> data{};
    std::array<std::uint8_t, 4> bytes{};
    counters.written = 17;
    counters.read = 1;
    EXPECT_THROW(RingEnd(counters, data).read(bytes), Malformed);
    EXPECT_THROW(RingEnd(counters, data).write(bytes), Malformed);
}

TEST(Channel, CarriesAMessageLargerThanItsRingWithoutBlocking) {
    const ChannelPair pair;
    const std::string text(2 * sizeof(Region), 'x');
    pair.agent->send(Message::pack(wire::FailureT{.reason = text}).forRequest(7));
    EXPECT_GT(pair.agent->backlog(), 0);
    std::optional<Message> received;
    for (int turn = 0; turn < 10 && !(received = pair.client->receive()); ++turn) {
        pair.agent->receive();
    }
    ASSERT_TRUE(received.has_value());
    EXPECT_EQ(received->header().request, 7);
    EXPECT_TRUE(received->as<wire::Failure>().reason()->str() == text);
    EXPECT_EQ(pair.agent->backlog(), 0);
}

TEST(Channel, RefusesADamagedBodyAndAnOversizedCommand) {
    const ChannelPair pair;
    const auto body = allocateBody(32);
    std::fill_n(body.get(), 32, 0xEE);
    pair.client->send({{32, typeOf<wire::Failure>()}, body});
    EXPECT_THROW(pair.agent->receive().value().as<wire::Failure>(), Malformed);
    pair.client->send(
        Message::pack(wire::FailureT{.reason = std::string(std::size_t{17} << 20, 'x')}));
    EXPECT_THROW(pair.agent->receive(), Malformed);
}

} // namespace
} // namespace loomglass::protocol
