#include "models/ports/stops.h"
#include "tests/support/target_jvm.h"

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

} // namespace
} // namespace loomglass::test
