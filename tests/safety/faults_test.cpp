#include "agent/protocol/census_generated.h"
#include "agent/protocol/channel.h"
#include "agent/protocol/control_generated.h"
#include "agent/protocol/region.h"
#include "agent/protocol/rendezvous.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>
#include <future>
#include <thread>

namespace loomglass::test {
namespace {

using testing::HasSubstr;

/// Takes censuses back to back until the session ends or this is destroyed.
std::jthread keepRefreshing(const SessionPtr& session) {
    return std::jthread([session](const std::stop_token& stop) {
        while (!stop.stop_requested() && session->endReason().empty()) {
            try {
                session->port<CensusPort>()->refresh({stop});
            } catch (const std::runtime_error&) {
                continue;
            }
        }
    });
}

/// A client that reads only when the test does.
std::unique_ptr<protocol::Channel> connectBareClient(const TargetJvm& jvm) {
    protocol::UniqueFd connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    (protocol::agentDirectory(geteuid()) + "/" + protocol::agentSocketName(jvm.pid()))
        .copy(address.sun_path, sizeof address.sun_path - 1);
    protocol::checked(
        connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address),
        "connect");
    return protocol::Channel::take(std::move(connection));
}

using Faults = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Faults);

TEST_P(Faults, TheJvmExitsAsItWouldInTheMiddleOfACensus) {
    for (int run = 0; run < 3; ++run) {
        TargetJvm jvm(jdk(), "Troubled", {{"-XX:+UseG1GC", "-Xmx96m"}});
        const SessionPtr session = jvm.attach();
        const std::jthread refresher = keepRefreshing(session);
        jvm.send("litter");
        ASSERT_TRUE(waitUntil([&] { return session->moments().size() > 3; }));
        jvm.send("exit");
        EXPECT_EQ(jvm.finish().exitCode, 7);
        ASSERT_TRUE(waitUntil([&] { return !session->endReason().empty(); }));
        EXPECT_EQ(session->latest()->count(ThreadKind::Virtual), 20'000);
    }
}

TEST_P(Faults, AFullHeapFailsCensusesAndNothingElse) {
    TargetJvm jvm(jdk(), "Troubled", {{"-XX:+UseG1GC", "-Xmx64m"}});
    const SessionPtr session = jvm.attach();
    refreshUntil(session, [](const Snapshot& now) {
        return now.stateCounts[int(ThreadState::Wait)] == 20'000;
    });
    {
        const std::jthread refresher = keepRefreshing(session);
        jvm.send("fill");
        jvm.waitFor("OK");
    }
    EXPECT_EQ(refresh(session)->count(ThreadKind::Virtual), 20'000);
    EXPECT_EQ(jvm.finish().exitCode, 0);
}

TEST_P(Faults, ACallToAStoppedJvmCanBeCancelled) {
    TargetJvm jvm(jdk(), "Idle");
    const SessionPtr session = jvm.attach();
    refresh(session);
    jvm.signal(SIGSTOP);
    ASSERT_TRUE(waitUntil([&] {
        return run({"cat", "/proc/" + jvm.target() + "/status"}).out.find("(stopped)") !=
               std::string::npos;
    }));
    std::stop_source stop;
    auto call = std::async([&] { session->port<CensusPort>()->refresh({stop.get_token()}); });
    stop.request_stop();
    EXPECT_THROW(call.get(), Cancelled);
    jvm.signal(SIGCONT);
    EXPECT_EQ(threadNamed(*refresh(session), "main").kind, ThreadKind::Platform);
}

TEST_P(Faults, AClientThatStopsReadingDelaysNobodyAndCostsLittle) {
    TargetJvm jvm(jdk(), "Troubled", {.agent = Agent::Light});
    const auto deaf = connectBareClient(jvm);
    deaf->send(protocol::Message::pack(wire::WatchT{.on = true}).forRequest(1));
    // Each new client brings a keyframe of 800 kB, which the deaf one is sent too.
    constexpr int clients = 60;
    for (int client = 0; client < clients; ++client) {
        ASSERT_EQ(refresh(jvm.attach())->count(ThreadKind::Virtual), 20'000);
    }
    // When it reads again, it finds that it was left out of the later ones.
    int censusesKept = 0;
    deaf->send(protocol::Message::pack(wire::WatchT{.on = false}).forRequest(2));
    ASSERT_TRUE(waitUntil([&] {
        while (const auto message = deaf->receive()) {
            censusesKept += message->is<wire::CensusEnd>() ? 1 : 0;
            if (message->header().request == 2) {
                return true;
            }
        }
        return false;
    }));
    EXPECT_GT(censusesKept, 0);
    EXPECT_LT(censusesKept, clients);
}

using Company = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Company);

TEST_P(Company, OfFlightRecorderAndADebugger) {
    const ScratchDirectory scratch;
    TargetJvm jvm(jdk(), "Troubled",
                  {{"-XX:StartFlightRecording=filename=" + scratch / "run.jfr",
                    "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"}});
    const SnapshotPtr snapshot = refresh(jvm.attach());
    EXPECT_EQ(snapshot->count(ThreadKind::Virtual), 20'000);
    EXPECT_EQ(snapshot->census.slowReason, "");
    EXPECT_EQ(jvm.finish().exitCode, 0);
    EXPECT_GT(std::filesystem::file_size(scratch / "run.jfr"), 0);
}

TEST_P(Company, OfAnotherCopyOfTheAgent) {
    const ScratchDirectory scratch;
    std::filesystem::copy_file(agentPath(), scratch / "copy.so");
    TargetJvm jvm(jdk(), "Idle", {.agent = Agent::Light});
    const SessionPtr session = jvm.attach();
    EXPECT_THAT(jvm.jcmd({"JVMTI.agent_load", scratch / "copy.so"}), HasSubstr("return code: 0"));
    EXPECT_EQ(refresh(jvm.attach())->count(ThreadKind::Platform),
              refresh(session)->count(ThreadKind::Platform));
}

TEST(OlderAgent, OfAnotherProtocolIsRefusedInWords) {
    std::array<int, 2> ends{};
    protocol::checked(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), "socketpair");
    const protocol::UniqueFd agent(ends[0]);
    const std::uint32_t version = protocol::protocolVersion - 1;
    ASSERT_EQ(write(agent.get(), &version, sizeof version), sizeof version);
    EXPECT_THAT([&] { protocol::Channel::take(protocol::UniqueFd(ends[1])); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("another Loomglass release")));
}

TEST(OlderAgent, ThatLacksACommandSaysSoAndServesOn) {
    const TargetJvm jvm(25, "Idle", {.agent = Agent::Light});
    const auto client = connectBareClient(jvm);
    // No agent takes this for a command.
    client->send(protocol::Message::pack(wire::GoodbyeT{}).forRequest(1));
    std::optional<protocol::Message> answer;
    ASSERT_TRUE(waitUntil([&] { return (answer = client->receive()).has_value(); }));
    EXPECT_THAT(answer->as<wire::Failure>().reason()->str(), HasSubstr("older Loomglass"));
    EXPECT_GT(refresh(jvm.attach())->count(ThreadKind::Platform), 0);
}

TEST_P(Company, OfACustomScheduler) {
    TargetJvm jvm(jdk(), "Troubled", {{"--add-opens=java.base/java.lang=ALL-UNNAMED"}});
    jvm.send("own scheduler");
    jvm.waitFor("OK");
    const SnapshotPtr snapshot = refreshUntil(jvm.attach(), [](const Snapshot& now) {
        return now.carrierOf(threadNamed(now, "busy")) != nullptr;
    });
    EXPECT_EQ(snapshot->carrierOf(threadNamed(*snapshot, "busy"))->id,
              threadNamed(*snapshot, "own carrier").id);
    EXPECT_EQ(threadNamed(*snapshot, "own carrier").kind, ThreadKind::Carrier);
    EXPECT_EQ(threadNamed(*snapshot, "behind").state, ThreadState::New);
}

} // namespace
} // namespace loomglass::test
