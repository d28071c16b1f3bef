#include "models/ports/locals.h"
#include "models/ports/stops.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

class Redefinition : public OnEachJdk {
protected:
    Breakpoint addBreakpoint() const {
        return stops_.addBreakpoint({"Rewritten$Subject", "work"}, {}).breakpoints.at(0);
    }
    /// A thread may get through before the breakpoint is back.
    bool aThreadStops() {
        return waitUntil([&] {
            jvm_.send("work");
            return !stops_.state({}).held.empty();
        });
    }

    TargetJvm jvm_{jdk(), "Rewritten", {{turmoilFlag(), "-Xmx32m"}, {}, Agent::Full}};
    SessionPtr session_ = jvm_.attach();
    StopsPort& stops_ = *session_->port<StopsPort>();
};
LOOMGLASS_ON_EACH_JDK(Redefinition);

TEST_P(Redefinition, IsWaitedOutByANewBreakpoint) {
    jvm_.send("begin");
    jvm_.waitFor("BEGUN");
    EXPECT_EQ(addBreakpoint().sites, 0);
    jvm_.send("end");
    jvm_.waitFor("ENDED");
    EXPECT_TRUE(aThreadStops());
    EXPECT_EQ(stops_.state({}).breakpoints.at(0).sites, 1);
}

TEST_P(Redefinition, LeavesABreakpointInForce) {
    EXPECT_EQ(addBreakpoint().sites, 1);
    jvm_.send("begin");
    jvm_.send("end");
    jvm_.waitFor("ENDED");
    EXPECT_TRUE(aThreadStops());
}

TEST_P(Redefinition, MayRaceWithBreakpointsThatComeAndGo) {
    jvm_.send("storm");
    for (int planted = 0; planted < 1000;) {
        const Breakpoint added = addBreakpoint();
        planted += static_cast<int>(added.sites);
        stops_.removeBreakpoint(added.id, {});
    }
    jvm_.send("work");
    jvm_.waitFor("worked");
    EXPECT_EQ(jvm_.finish().exitCode, 0);
}

TEST_P(Redefinition, LeavesAFrameOfTheOldCodeReadable) {
    jvm_.send("linger");
    jvm_.waitFor("LINGERING");
    jvm_.send("storm");
    ASSERT_TRUE(waitUntil([&] {
        jvm_.send("work");
        return jvm_.out().find("worked WELL") != std::string::npos;
    }));

    const SnapshotPtr snapshot = refresh(session_);
    const Thread& thread = threadNamed(*snapshot, "old");
    EXPECT_THAT(framesOf(*snapshot, thread),
                testing::Contains("Rewritten$Subject.linger(Rewritten.java:24)"));
    const StackLocals locals = session_->port<LocalsPort>()->read(thread.id, std::nullopt, {});
    const auto frame = std::ranges::find(locals.frames, "linger", &FrameLocals::method);
    ASSERT_NE(frame, locals.frames.end());
    if (frame->note.find("from JDK 21.0.3 on") == std::string::npos) {
        EXPECT_EQ(frame->variables.at(0).value, "\"resting well\"");
    }
}

} // namespace
} // namespace loomglass::test
