#include "models/analysis/wait_diagram.h"
#include "models/findings/diagnosis.h"
#include "tests/support/snapshot_builder.h"

#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Kinds = std::vector<std::string>;

/// Threads get the ids 1, 2, 3 and so on, and have waited since they were added.
class Findings : public testing::Test {
protected:
    Snapshot& draft() { return builder.store().draft(); }

    ResourceId resource(Resource facts) {
        draft().resources.append(std::move(facts));
        return static_cast<ResourceId>(draft().resources.size() - 1);
    }
    ResourceId lockHeldBy(ThreadId owner) {
        return resource({.kind = ResourceKind::Lock,
                         .ownership = owner == 0 ? Ownership::Free : Ownership::Held,
                         .owner = owner});
    }

    ThreadId add(ThreadState state, Activity activity, std::string_view frames, ResourceId on = 0) {
        const Tick now = draft().now;
        return builder.add("", state, frames,
                           {.waitsOn = on, .firstSeen = now, .since = now, .activity = activity});
    }
    void park(int count, ResourceId on, std::string_view frames = "App.wait") {
        for (int i = 0; i < count; ++i) {
            add(ThreadState::Lock, Activity::Parked, frames, on);
        }
    }
    void pin(ResourceId on, Activity activity = Activity::Parked) {
        const ThreadId id = add(ThreadState::Pinned, activity, "App.wait App.guarded", on);
        draft().carriers.push_back({.id = 1000 + id,
                                    .mounted = id,
                                    .mountedSince = draft().now,
                                    .pin = PinReason::Monitor,
                                    .pinDepth = 1});
    }
    void sleepers(int count) {
        for (int i = 0; i < count; ++i) {
            add(ThreadState::Sleep, Activity::ParkedTimed, "App.linger App.run");
        }
    }

    /// Keeps a look, and lets hundredths of a second pass.
    void pass(Tick ticks) {
        looks.push_back(builder.publish());
        draft().now += ticks;
    }
    Kinds kinds() {
        diagnosis = diagnose(builder.publish(), looks);
        Kinds found;
        for (const Finding& finding : diagnosis.findings) {
            found.push_back(std::string(finding.kind) + " " +
                            std::string(nameOf(finding.severity)));
        }
        return found;
    }
    const Finding& first() const { return diagnosis.findings.at(0); }

    SnapshotBuilder builder;
    std::vector<SnapshotPtr> looks;
    Diagnosis diagnosis;
};

TEST_F(Findings, ACycleNeedsASecondLookAndTakesInThoseBehindIt) {
    const ResourceId ofFirst = lockHeldBy(1);
    park(1, lockHeldBy(2));
    park(201, ofFirst);
    EXPECT_THAT(kinds(), IsEmpty());
    EXPECT_TRUE(diagnosis.tooEarly);
    pass(100);
    ASSERT_THAT(kinds(), ElementsAre("deadlock critical"));
    EXPECT_EQ(first().threads().size(), 202);
    EXPECT_THAT(first().summary, HasSubstr("200 more wait behind them"));
}

TEST_F(Findings, ADumpSaysThatItCannotProveACycle) {
    draft().target.source = SourceKind::Dump;
    park(1, lockHeldBy(2));
    park(1, lockHeldBy(1));
    ASSERT_THAT(kinds(), ElementsAre("deadlock critical"));
    EXPECT_THAT(first().summary, AllOf(HasSubstr("cannot prove"), Not(HasSubstr("at least"))));
}

TEST_F(Findings, ATimeoutMakesACycleAWarning) {
    park(1, lockHeldBy(2));
    add(ThreadState::Lock, Activity::ParkedTimed, "App.tryLock", lockHeldBy(1));
    pass(100);
    EXPECT_THAT(kinds(), ElementsAre("deadlock warning"));
}

TEST_F(Findings, ObjectWaitIsNoEdgeOfACycle) {
    park(1, lockHeldBy(2));
    add(ThreadState::Wait, Activity::Waiting, "App.await",
        resource({.kind = ResourceKind::Monitor, .ownership = Ownership::Held, .owner = 1}));
    pass(100);
    EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Findings, LikeCyclesAndAVeryLongOneStayShort) {
    constexpr ThreadId ring = 20'000;
    for (ThreadId id = 1; id <= ring; ++id) {
        park(1, lockHeldBy(id % ring + 1), "App.ring");
    }
    for (ThreadId id = ring + 1; id < ring + 100; id += 2) {
        park(1, lockHeldBy(id + 1), "App.pair");
        park(1, lockHeldBy(id), "App.pair");
    }
    pass(100);
    ASSERT_THAT(kinds(), ElementsAre("deadlock critical", "deadlock critical"));
    EXPECT_EQ(first().threads().size(), ring);
    EXPECT_LT(first().evidence.size(), 12);
    EXPECT_THAT(diagnosis.findings[1].summary, HasSubstr("50 cycles"));
    EXPECT_LE(diagramOf(*diagnosis.graph, first().threads()).nodes.size(), WaitDiagram::maxNodes);
}

TEST_F(Findings, ADeadlockThatPinsEveryCarrierIsOneFinding) {
    pin(lockHeldBy(2));
    pin(lockHeldBy(1));
    add(ThreadState::New, Activity::New, "");
    pass(100);
    ASSERT_THAT(kinds(), ElementsAre("deadlock critical"));
    EXPECT_EQ(first().threads().size(), 3);
}

TEST_F(Findings, PinsAreCriticalOnlyWhenAThreadNeedsTheirCarriers) {
    const ResourceId lock = lockHeldBy(3);
    pin(lock);
    pin(lock);
    const ThreadId holder = add(ThreadState::Sleep, Activity::ParkedTimed, "App.hold");
    pass(100);
    EXPECT_THAT(kinds(), ElementsAre("pinned warning"));

    Thread woken = draft().threads[holder - 1];
    woken.state = ThreadState::Queued;
    woken.activity = Activity::Queued;
    builder.store().put(holder - 1, woken);
    park(150, lock);
    pass(100);
    ASSERT_THAT(kinds(), ElementsAre("carriers-exhausted critical"));
    EXPECT_THAT(first().summary, HasSubstr("thread #3, which they depend on, has been queued"));
    EXPECT_EQ(first().threads().size(), 153);
}

TEST_F(Findings, TheDiagramFoldsLikeWaitersAndLaysThemOutApart) {
    const ResourceId lock = lockHeldBy(3);
    pin(lock);
    pin(lock);
    add(ThreadState::Queued, Activity::Queued, "App.hold");
    park(150, lock);
    pass(100);
    ASSERT_THAT(kinds(), ElementsAre("carriers-exhausted critical"));
    const WaitDiagram diagram = diagramOf(*diagnosis.graph, first().threads());
    Kinds edges;
    for (const auto& edge : diagram.edges) {
        edges.push_back(diagram.nodes[edge.from].title + " " + std::string(edge.label));
        EXPECT_TRUE(edge.inCycle != (diagram.nodes[edge.from].title == "150 threads"));
    }
    EXPECT_THAT(edges, testing::UnorderedElementsAre("2 threads wait for", "150 threads wait for",
                                                     "An object held by", "Thread #3 needs",
                                                     "2 carriers pinned by"));
    for (const auto& a : diagram.nodes) {
        for (const auto& b : diagram.nodes) {
            EXPECT_TRUE(&a == &b || a.row != b.row || a.column != b.column);
        }
    }
}

TEST_F(Findings, ObjectWaitOnACarrierIsOnlyWorthKnowing) {
    pin(resource({.kind = ResourceKind::Monitor}), Activity::Waiting);
    pass(100);
    EXPECT_THAT(kinds(), ElementsAre("pinned info"));
}

TEST_F(Findings, ContentionTakesAHundredThatWaitThroughoutAndAreNotIdle) {
    park(500, resource({.kind = ResourceKind::Condition}),
         "java.util.concurrent.LinkedBlockingQueue.take "
         "java.util.concurrent.ThreadPoolExecutor.getTask");
    const ResourceId semaphore = resource({.kind = ResourceKind::Semaphore, .count = 0});
    park(99, semaphore);
    pass(100);
    park(1, semaphore);
    EXPECT_THAT(kinds(), IsEmpty());
    pass(100);
    ASSERT_THAT(kinds(), ElementsAre("contention warning"));
    EXPECT_THAT(first().summary, AllOf(HasSubstr("0 permits"), HasSubstr("at least 2.0 s")));
}

TEST_F(Findings, ALockThatIsFreeAtOneLookIsNoLostWakeUp) {
    const ResourceId lock = lockHeldBy(2);
    park(1, lock);
    sleepers(1);
    pass(100);
    draft().resources.edit(lock) = {.kind = ResourceKind::Lock, .ownership = Ownership::Free};
    EXPECT_THAT(kinds(), IsEmpty());
    pass(100);
    EXPECT_THAT(kinds(), ElementsAre("stalled warning"));
}

TEST_F(Findings, GrowthIsAWarningOnlyPastAWarmUp) {
    for (int second = 1; second <= 61; ++second) {
        sleepers(10);
        if (second == 5) {
            EXPECT_THAT(kinds(), ElementsAre("thread-leak info"));
        }
        pass(100);
    }
    sleepers(10);
    ASSERT_THAT(kinds(), ElementsAre("thread-leak warning"));
    EXPECT_THAT(first().summary, HasSubstr("10 threads a second"));
}

TEST_F(Findings, ThreadsThatKeepWakingLeakUntilOneEnds) {
    const auto goOnFor = [&](int seconds) {
        for (int second = 0; second < seconds; ++second) {
            sleepers(10);
            pass(100);
            for (ThreadIndex index = 0; index < draft().threads.size(); ++index) {
                draft().threads.edit(index).since = draft().now;
            }
        }
    };
    goOnFor(5);
    EXPECT_THAT(kinds(), IsEmpty());
    goOnFor(5);
    ASSERT_THAT(kinds(), ElementsAre("thread-leak info"));
    EXPECT_THAT(first().summary, AllOf(HasSubstr("none of them ends"), HasSubstr("least 10 s")));
    builder.store().put(95, {});
    EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Findings, OneBurstIsNoLeak) {
    sleepers(100);
    pass(100);
    sleepers(900);
    pass(100);
    pass(100);
    EXPECT_THAT(kinds(), IsEmpty());
}

TEST_F(Findings, AGrowingGroupWhoseThreadsEndIsNoLeak) {
    for (ThreadIndex second = 0; second < 5; ++second) {
        sleepers(20);
        pass(100);
        builder.store().put(second * 2, {});
        builder.store().put(second * 2 + 1, {});
    }
    sleepers(20);
    EXPECT_THAT(kinds(), IsEmpty());
}

} // namespace
} // namespace loomglass::test
