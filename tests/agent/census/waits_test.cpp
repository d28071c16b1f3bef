#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

using testing::ElementsAre;

class WaitFacts : public OnEachJdk {
protected:
    void look(const std::string& collector) {
        jvm_.emplace(
            jdk(), "incidents.EveryWait",
            JvmOptions{{"-Djdk.virtualThreadScheduler.parallelism=8", "-Xcheck:jni", collector},
                       {},
                       Agent::None,
                       ""});
        port_ = jvm_->waitFor("PORT ");
        session_ = jvm_->attach();
        snapshot_ = refreshUntil(session_, [](const Snapshot& now) {
            return threadNamed(now, "needs class").activity == Activity::AwaitingClass;
        });
    }

    const Thread& thread(const char* name) const { return threadNamed(*snapshot_, name); }
    ThreadId id(const char* name) const { return thread(name).id; }
    const Resource& awaitedBy(const char* name) const {
        return snapshot_->resources[thread(name).waitsOn];
    }
    std::string_view text(TextId text) const { return snapshot_->texts[text]; }

    void expectConcurrencyFacts() const {
        EXPECT_EQ(awaitedBy("first in line").kind, ResourceKind::Lock);
        EXPECT_EQ(awaitedBy("first in line").owner, id("holder"));
        EXPECT_EQ(thread("first in line").waitsOn, thread("second in line").waitsOn);
        EXPECT_THAT(
            awaitedBy("first in line").queue,
            ElementsAre(id("first in line"), id("second in line"), id("reader 1"), id("reader 2")));
        EXPECT_THAT(awaitedBy("writer").readers, ElementsAre(id("reader 1"), id("reader 2")));
        EXPECT_EQ(awaitedBy("writer").count, 2);
        EXPECT_EQ(awaitedBy("semaphore").count, 2);
        EXPECT_EQ(awaitedBy("latch").count, 3);
        EXPECT_EQ(awaitedBy("queue").kind, ResourceKind::Condition);
        EXPECT_EQ(awaitedBy("promise").kind, ResourceKind::Future);
        EXPECT_EQ(awaitedBy("future").owner, id("runner"));
        EXPECT_EQ(text(awaitedBy("own blocker").type), "incidents.EveryWait$Ledger");
        EXPECT_EQ(awaitedBy("joins virtual").kind, ResourceKind::Join);
        EXPECT_EQ(awaitedBy("joins virtual").owner, id("holder"));
        EXPECT_EQ(text(awaitedBy("socket").label), "127.0.0.1:" + port_);
    }

    void expectVmFacts() const {
        EXPECT_EQ(awaitedBy("joins platform").owner, id("main"));
        EXPECT_EQ(awaitedBy("at monitor").owner, id("in monitor"));
        EXPECT_EQ(text(awaitedBy("at monitor").type), "incidents.EveryWait$Ledger");
        EXPECT_EQ(thread("at monitor").state, jdk() < 24 ? ThreadState::Pinned : ThreadState::Lock);
        EXPECT_EQ(awaitedBy("needs class").owner, id("initialiser"));
        EXPECT_EQ(text(awaitedBy("needs class").label), "incidents.EveryWait$Slow");

        const Carrier* carrier = snapshot_->carrierOf(thread("initialiser"));
        ASSERT_NE(carrier, nullptr);
        EXPECT_EQ(carrier->pin, PinReason::ClassInit);
        EXPECT_THAT(framesOf(*snapshot_, thread("initialiser")).at(carrier->pinDepth.value()),
                    testing::StartsWith("incidents.EveryWait$Slow.<clinit>("));
        EXPECT_GE(snapshot_->scheduler.value().parallelism, 8);
    }

    void lookAgain() { snapshot_ = refresh(session_); }
    TargetJvm& jvm() { return *jvm_; }

private:
    std::optional<TargetJvm> jvm_;
    std::string port_;
    SessionPtr session_;
    SnapshotPtr snapshot_;
};
LOOMGLASS_ON_EACH_JDK(WaitFacts);

TEST_P(WaitFacts, AreExactUnderEachCollector) {
    for (const char* collector :
         {"-XX:+UseG1GC", "-XX:+UseSerialGC", "-XX:+UseZGC", "-XX:+UseShenandoahGC"}) {
        SCOPED_TRACE(collector);
        look(collector);
        for (int census = 0; census < 2; ++census) {
            expectConcurrencyFacts();
            expectVmFacts();
            jvm().jcmd({"GC.run"});
            lookAgain();
        }
        EXPECT_THAT(jvm().out(), testing::Not(testing::HasSubstr("WARNING")));
    }
}

TEST_P(WaitFacts, DateFromTheLastSignOfProgress) {
    look("-XX:+UseG1GC");
    const Tick holderSince = thread("holder").since;
    const Tick napperSince = thread("napper").since;
    jvm().jcmd({"GC.run"});
    // The napper is at the same line in every census; only its frames' contents tell.
    EXPECT_TRUE(waitUntil([&] {
        lookAgain();
        return thread("napper").since != napperSince;
    }));
    EXPECT_EQ(thread("holder").since, holderSince);
}

} // namespace
} // namespace loomglass::test
