#include "agent/protocol/census_generated.h"
#include "agent/server/client.h"
#include "tests/fuzz/capped.h"
#include "tests/fuzz/channel_pair.h"
#include "tests/fuzz/message_maker.h"
#include "tests/support/target_jvm.h"

#include <gmock/gmock.h>
#include <poll.h>

#include <thread>

namespace loomglass::fuzz {
namespace {

TEST(ChannelLimits, AnOversizedMessageIsRefusedByItsHeader) {
    runCapped(64, [] {
        const ChannelPair pair;
        const protocol::MessageHeader header{.size = protocol::MessageHeader::maxSize + 1};
        std::memcpy(pair.region->toClientData.data(), &header, sizeof header);
        pair.region->toClient.written = sizeof header;
        EXPECT_THROW(pair.client->receive(), protocol::Malformed);
    });
}

TEST(ChannelLimits, AClientHasAtMost1024RequestsOpen) {
    agent::Client client(1, std::move(ChannelPair().agent));
    for (protocol::RequestId request = 1; request <= 1024; ++request) {
        client.open(request);
    }
    EXPECT_THROW(client.open(1025), protocol::Malformed);
}

TEST(ChannelLimits, AnAgentServesAtMost32Clients) {
    const test::TargetJvm jvm(25, "Idle", {.agent = test::Agent::Light});
    std::vector<SessionPtr> sessions(32);
    std::ranges::generate(sessions, [&] { return jvm.attach(); });
    EXPECT_THAT([&] { jvm.attach(); }, testing::ThrowsMessage<std::runtime_error>(
                                           testing::HasSubstr("number of clients")));
    EXPECT_NE(test::refresh(sessions.back()), nullptr);
}

/// Each side has two threads that send and one that receives, as the thread sanitizer likes it.
TEST(ChannelThreads, KeepEachSendersMessagesWholeAndInOrder) {
    constexpr std::uint32_t each = 300;
    const auto sizeOf = [](std::uint32_t number) { return number * number % 90'001; };
    const auto send = [&](protocol::Channel& channel, std::uint32_t sender) {
        for (std::uint32_t number = 0; number < each; ++number) {
            channel.send(messageOf(sender, std::string(sizeOf(number), static_cast<char>(number))));
        }
    };
    std::atomic<std::uint32_t> received = 0;
    const auto receive = [&](protocol::Channel& channel) {
        for (std::array<std::uint32_t, 2> next{}; received < 4 * each;) {
            pollfd doorbell{channel.doorbell(), POLLIN};
            poll(&doorbell, 1, 10);
            while (const auto message = channel.receive()) {
                const std::uint32_t number = next.at(message->header().type)++;
                EXPECT_EQ(std::ranges::count(message->body(), static_cast<std::uint8_t>(number)),
                          sizeOf(number));
                ++received;
            }
        }
    };
    const ChannelPair pair;
    std::vector<std::jthread> threads;
    for (protocol::Channel* channel : {pair.agent.get(), pair.client.get()}) {
        threads.emplace_back(receive, std::ref(*channel));
        threads.emplace_back(send, std::ref(*channel), 0);
        threads.emplace_back(send, std::ref(*channel), 1);
    }
}

} // namespace
} // namespace loomglass::fuzz
