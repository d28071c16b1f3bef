#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

#include <csignal>

namespace loomglass::test {
namespace {

using testing::HasSubstr;

JvmOptions familyOptions(Arguments flags = {}) {
    flags.insert(flags.end(), {"--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "-Xss8m"});
    return {flags};
}

bool familiesRest(const Snapshot& snapshot) {
    return snapshot.stateCounts[static_cast<int>(ThreadState::Wait)] ==
           snapshot.count(ThreadKind::Virtual);
}

using Listing = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Listing);

TEST_P(Listing, FindsThreadsInEveryKindOfContainer) {
    TargetJvm jvm(jdk(), "Families", familyOptions());
    const SnapshotPtr snapshot = refreshUntil(jvm.attach(), familiesRest);
    const auto containerOf = [&](const char* thread) {
        return snapshot->containers[threadNamed(*snapshot, thread).container];
    };
    const auto nameOfContainer = [&](const char* thread) {
        return std::string(snapshot->texts[containerOf(thread).name]);
    };

    EXPECT_EQ(snapshot->count(ThreadKind::Virtual), 6);
    EXPECT_GE(snapshot->count(ThreadKind::Carrier), 1);
    EXPECT_EQ(nameOfContainer("root"), "<root>");
    EXPECT_THAT(nameOfContainer("per task"), HasSubstr("ThreadPerTaskExecutor@"));
    EXPECT_THAT(nameOfContainer("pooled"), HasSubstr("ThreadPoolExecutor@"));
    EXPECT_THAT(nameOfContainer("inner"), testing::StartsWith("inner/"));
    EXPECT_EQ(containerOf("inner").owner, threadNamed(*snapshot, "outer").id);
    EXPECT_EQ(containerOf("inner").parent, threadNamed(*snapshot, "outer").container);
    EXPECT_EQ(containerOf("outer").parent, threadNamed(*snapshot, "per task").container);
    EXPECT_EQ(threadNamed(*snapshot, "platform").kind, ThreadKind::Platform);

    const Thread& deep = threadNamed(*snapshot, "deep");
    EXPECT_TRUE(deep.stackCut);
    EXPECT_EQ(snapshot->symbols.stack(deep.stack).size(), snapshot->census.maxDepth);
    EXPECT_FALSE(threadNamed(*snapshot, "root").stackCut);
}

TEST_P(Listing, CountsUntrackedThreadsAndFindsThemOnRequest) {
    TargetJvm jvm(jdk(), "Families", familyOptions({"-Djdk.trackAllThreads=false"}));
    const SessionPtr session = jvm.attach();
    const SnapshotPtr before = refreshUntil(session, familiesRest);
    EXPECT_EQ(before->count(ThreadKind::Virtual) + before->census.unlisted, 6);
    EXPECT_GE(before->census.unlisted, 2);

    const SnapshotPtr after = session->port<CensusPort>()->findUnlisted({});
    EXPECT_EQ(after->count(ThreadKind::Virtual), 6);
    EXPECT_EQ(after->census.unlisted, 0);
    EXPECT_THAT(framesOf(*after, threadNamed(*after, "root")),
                testing::Contains(HasSubstr("CountDownLatch.await")));
}

TEST_P(Listing, ServesSeveralClientsAndLaterOnes) {
    TargetJvm jvm(jdk(), "Families", familyOptions());
    const SessionPtr first = jvm.attach();
    const SnapshotPtr early = refreshUntil(first, familiesRest);
    {
        const SessionPtr second = jvm.attach();
        EXPECT_EQ(refresh(second)->count(ThreadKind::Virtual), 6);
        jvm.send("end root");
        refreshUntil(second,
                     [](const Snapshot& now) { return now.count(ThreadKind::Virtual) == 5; });
    }
    for (const SessionPtr& session : {first, jvm.attach()}) {
        const SnapshotPtr late = refresh(session);
        EXPECT_EQ(late->count(ThreadKind::Virtual), 5);
        EXPECT_EQ(threadNamed(*late, "inner").firstSeen, threadNamed(*early, "inner").firstSeen);
    }
    EXPECT_EQ(early->count(ThreadKind::Virtual), 6);
}

TEST_P(Listing, KeepsUpWithThreadsThatComeAndGo) {
    TargetJvm jvm(jdk(), "Crowd", {.arguments = {"3000", "churn"}});
    const SessionPtr session = jvm.attach();
    for (int census = 0; census < 40; ++census) {
        const SnapshotPtr snapshot = refresh(session);
        std::set<ThreadId> ids;
        int lasting = 0;
        snapshot->forEachThread([&](ThreadIndex, const Thread& thread) {
            EXPECT_TRUE(ids.insert(thread.id).second);
            lasting +=
                thread.kind == ThreadKind::Virtual && snapshot->nameOf(thread).empty() ? 1 : 0;
        });
        ASSERT_EQ(lasting, 3000);
    }
}

TEST_P(Listing, RefreshesUnaskedOnlyWhileWatched) {
    TargetJvm jvm(jdk(), "Idle", {.agent = Agent::Light});
    const SessionPtr session = jvm.attach();
    EXPECT_THAT(jvm.jcmd({"Thread.print"}), testing::Not(HasSubstr("Loomglass")));
    EXPECT_EQ(session->latest(), nullptr);
    session->port<CensusPort>()->setWatching(true);
    EXPECT_TRUE(waitUntil([&] { return session->moments().size() >= 3; }));
    // Initialising this class would fix the scheduler's settings before the application has made
    // them.
    EXPECT_FALSE(session->latest()->scheduler.has_value());
}

TEST_P(Listing, KeepsItsDataAndSaysHowTheJvmEnded) {
    for (const bool killed : {false, true}) {
        TargetJvm jvm(jdk(), "Idle");
        const SessionPtr session = jvm.attach();
        refresh(session);
        killed ? jvm.signal(SIGKILL) : jvm.closeInput();
        ASSERT_TRUE(waitUntil([&] { return !session->endReason().empty(); }));
        EXPECT_THAT(session->endReason(), HasSubstr(killed ? "killed" : "exited"));
        EXPECT_EQ(threadNamed(*session->latest(), "main").kind, ThreadKind::Platform);
        EXPECT_THROW(refresh(session), std::runtime_error);
    }
}

} // namespace
} // namespace loomglass::test
