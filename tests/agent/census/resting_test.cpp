#include "models/ports/yields.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

using RestingThreads = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(RestingThreads);

TEST_P(RestingThreads, KeepTheirStacksAndShowEveryChangeAtOnce) {
    for (const char* collector : {"-XX:+UseG1GC", "-XX:+UseSerialGC"}) {
        TargetJvm jvm(jdk(), "Movers", {{collector, "-Djdk.virtualThreadScheduler.parallelism=1"}});
        const SessionPtr session = jvm.attach();
        const auto after = [&](const std::string& command) {
            jvm.send(command);
            jvm.waitFor("OK");
            return refresh(session);
        };
        const auto expectAt = [](const SnapshotPtr& now, const std::string& method) {
            EXPECT_THAT(framesOf(*now, threadNamed(*now, "mover")),
                        testing::Contains(testing::StartsWith("Movers." + method)));
        };
        const Tick since = threadNamed(*refresh(session), "still").since;
        auto& yields = *session->port<YieldsPort>();
        YieldsPort::Hold hold = yields.begin({});
        refreshUntil(session, [](const Snapshot& now) { return now.census.rested == 500; });
        for (int round = 0; round < 4; ++round) {
            expectAt(after("move"), round % 2 == 0 ? "there" : "here");
            EXPECT_EQ(session->latest()->census.rested, 499);
        }

        yields.finish(std::move(hold), {});
        EXPECT_EQ(threadNamed(*refresh(session), "still").since, since);
        jvm.send("move");
        jvm.waitFor("OK");
        hold = yields.begin({});
        expectAt(refresh(session), "there");

        refreshUntil(session, [](const Snapshot& now) { return now.census.rested == 500; });
        EXPECT_EQ(threadNamed(*after("rename"), "renamed").state, ThreadState::Wait);
        EXPECT_EQ(threadNamed(*after("wake"), "renamed").state, ThreadState::Queued);
        EXPECT_EQ(session->latest()->census.rested, 500);
        EXPECT_EQ(session->latest()->census.slowReason, "");
    }
}

} // namespace
} // namespace loomglass::test
