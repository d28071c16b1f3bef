#include "tests/support/paths.h"
#include "tests/support/threads.h"
#include "tests/support/tomcat.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

struct VmSetup {
    std::string name;
    int jdk = 0;
    Arguments flags;
};

void PrintTo(const VmSetup& setup, std::ostream* out) {
    *out << setup.name << "_" << setup.jdk;
}

std::vector<VmSetup> collectors() {
    std::vector<VmSetup> setups{{"GenerationalZ", 21, {"-XX:+UseZGC", "-XX:+ZGenerational"}}};
    for (const int jdk : {21, 25}) {
        for (const std::string name : {"G1", "Parallel", "Serial", "Z", "Shenandoah"}) {
            setups.push_back({name, jdk, {"-XX:+Use" + name + "GC"}});
        }
    }
    return setups;
}

std::vector<VmSetup> otherModes() {
    return {{"Interpreter", 21, {"-XX:+UseG1GC", "-Xint"}},
            {"C1", 25, {"-XX:+UseG1GC", "-XX:TieredStopAtLevel=1"}},
            {"WideReferences", 21, {"-XX:+UseG1GC", "-XX:-UseCompressedOops"}},
            {"CompactHeaders", 25, {"-XX:+UseG1GC", "-XX:+UseCompactObjectHeaders"}},
            {"CheckedJni", 21, {"-XX:+UseG1GC", "-Xcheck:jni"}},
            {"CheckedJni", 25, {"-XX:+UseSerialGC", "-Xcheck:jni"}}};
}

/// A frame that is compiled by the time of the next call, and callers that stay compiled.
JvmOptions withCompiledFrames(const Arguments& flags) {
    JvmOptions options{{"-Xmx256m", "-Xbatch", "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=dontinline,StackShapes::rest",
                        "-XX:CompileCommand=dontinline,StackShapes::call"}};
    options.flags.insert(options.flags.end(), flags.begin(), flags.end());
    return options;
}

/// Compares a census before a collection and one after it with `Thread.getStackTrace`.
SnapshotPtr expectTheJdksStacks(TargetJvm& jvm) {
    const SessionPtr session = jvm.attach();
    const SnapshotPtr before = refresh(session);
    jvm.send("list");
    std::vector<std::string> lines;
    while (lines.emplace_back(jvm.readLine()) != "END") {
    }
    lines.pop_back();
    EXPECT_GE(lines.size(), 11);
    SnapshotPtr after = refresh(session);
    for (const std::string& line : lines) {
        std::vector<std::string> fields;
        boost::split(fields, line, boost::is_any_of("\t"));
        for (const SnapshotPtr& snapshot : {before, after}) {
            const Thread& thread =
                snapshot->threads[snapshot->find(std::stoll(fields.at(0))).value()];
            EXPECT_EQ(snapshot->nameOf(thread), fields.at(1));
            EXPECT_EQ(framesOf(*snapshot, thread), std::vector(fields.begin() + 2, fields.end()))
                << fields[1];
        }
    }
    EXPECT_THAT(jvm.out(), testing::Not(testing::HasSubstr("WARNING")));
    return after;
}

using RestingStacks = testing::TestWithParam<VmSetup>;
INSTANTIATE_TEST_SUITE_P(Collector, RestingStacks, testing::ValuesIn(collectors()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Mode, RestingStacks, testing::ValuesIn(otherModes()),
                         testing::PrintToStringParamName());

TEST_P(RestingStacks, AreTheJdksOwn) {
    TargetJvm jvm(GetParam().jdk, "StackShapes", withCompiledFrames(GetParam().flags));
    const SnapshotPtr snapshot = expectTheJdksStacks(jvm);
    EXPECT_EQ(snapshot->census.slowReason, "");
    EXPECT_EQ(snapshot->census.throughJvmti, 0);
    EXPECT_GE(snapshot->census.selfChecks, 8);
}

/// The application's frames of a `Restless` thread, outermost first, without its class's name.
std::string walkOf(const Snapshot& snapshot, const Thread& thread) {
    std::string path;
    for (const FrameId id : snapshot.symbols.stack(thread.stack)) {
        const Frame& frame = snapshot.symbols.frame(id);
        if (thread.kind == ThreadKind::Virtual && frame.className.starts_with("Restless$Walk")) {
            EXPECT_EQ(frame.className, snapshot.nameOf(thread));
            path.insert(0, std::string(frame.method) + " ");
        }
    }
    return path;
}

using MovingStacks = testing::TestWithParam<VmSetup>;
INSTANTIATE_TEST_SUITE_P(Collector, MovingStacks, testing::ValuesIn(collectors()),
                         testing::PrintToStringParamName());

TEST_P(MovingStacks, AreNeverTornOrStale) {
    JvmOptions options{
        {"-Xmx64m", "-XX:ReservedCodeCacheSize=8m", "-XX:CompileThresholdScaling=0.1"}};
    options.flags.insert(options.flags.end(), GetParam().flags.begin(), GetParam().flags.end());
    TargetJvm jvm(GetParam().jdk, "Restless", options);
    const SessionPtr session = jvm.attach();
    int whole = 0;
    while (whole < 2000 || jvm.out().find("REPLACED 12\n") == std::string::npos) {
        const SnapshotPtr snapshot = refresh(session);
        snapshot->forEachThread([&](ThreadIndex, const Thread& thread) {
            const std::string path = walkOf(*snapshot, thread);
            constexpr std::string_view left = "run left1 left2 left3 ";
            constexpr std::string_view right = "run right1 right2 ";
            EXPECT_TRUE(left.starts_with(path) || right.starts_with(path)) << path;
            if (thread.activity == Activity::ParkedTimed && !path.empty()) {
                EXPECT_EQ(path, left);
            }
            // JDK 21 does hold the carrier while it waits for the lock of its timers, and for
            // any monitor or class on the way there.
            const bool parks =
                thread.activity == Activity::Parked || thread.activity == Activity::ParkedTimed;
            if (thread.state == ThreadState::Pinned && parks && !path.empty()) {
                EXPECT_THAT(framesOf(*snapshot, thread),
                            testing::Contains(testing::HasSubstr("ScheduledThreadPoolExecutor")));
            }
            whole += path == left || path == right ? 1 : 0;
        });
        ASSERT_EQ(snapshot->census.slowReason, "");
        ASSERT_FALSE(HasFailure());
    }
}

using Stacks = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Stacks);

TEST_P(Stacks, AreTheSameThroughJvmtiAlone) {
    TargetJvm jvm(jdk(), "StackShapes",
                  withCompiledFrames({"-agentpath:" + agentPath() + "=stacks=jvmti"}));
    const SnapshotPtr snapshot = expectTheJdksStacks(jvm);
    EXPECT_THAT(snapshot->census.slowReason, testing::HasSubstr("stacks=jvmti"));
    EXPECT_GE(snapshot->census.throughJvmti, 11);
}

TEST_P(Stacks, AreWholeThroughForeignCalls) {
    TargetJvm jvm(jdk(), "incidents.ForeignCalls");
    const SessionPtr session = jvm.attach();
    int inUpcall = 0;
    for (int census = 0; census < 300 || inUpcall < 20; ++census) {
        const SnapshotPtr snapshot = refresh(session);
        const auto frames = framesOf(*snapshot, threadNamed(*snapshot, "caller"));
        const auto has = [&](const char* method) {
            return std::ranges::any_of(
                frames, [&](const std::string& frame) { return frame.starts_with(method); });
        };
        if (has("incidents.ForeignCalls.callback(")) {
            ++inUpcall;
            ASSERT_TRUE(has("incidents.Pins.inUpcall(") &&
                        has("incidents.ForeignCalls.callForever("));
        }
        ASSERT_EQ(snapshot->census.slowReason, "");
    }
}

TEST_P(Stacks, OfTomcatUnderLoadAreWhole) {
    Tomcat tomcat(jdk());
    Process wrk = tomcat.load(4);
    const SessionPtr session = tomcat.jvm().attach();
    int handlers = 0;
    SnapshotPtr snapshot;
    while (wrk.alive()) {
        snapshot = refresh(session);
        snapshot->forEachThread([&](ThreadIndex, const Thread& thread) {
            const auto frames = framesOf(*snapshot, thread);
            const auto handler = std::ranges::find_if(frames, [](const std::string& frame) {
                return frame.starts_with("TomcatServer$Orders.doGet");
            });
            if (handler != frames.end()) {
                ++handlers;
                ASSERT_THAT(handler[1],
                            testing::StartsWith("jakarta.servlet.http.HttpServlet.service("));
                ASSERT_THAT(frames.back(), testing::StartsWith("java.lang.VirtualThread.run("));
            }
        });
    }
    EXPECT_GT(Tomcat::requestsOf(wrk), 0);
    EXPECT_GT(handlers, 0);
    EXPECT_EQ(snapshot->census.slowReason, "");
}

} // namespace
} // namespace loomglass::test
