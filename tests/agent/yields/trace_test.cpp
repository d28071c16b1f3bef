#include "models/analysis/trace_replay.h"
#include "models/ports/traces.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A JVM of `Traced`.
struct Tracing {
    Tracing(int jdk, Agent agent)
        : jvm(jdk, "Traced",
              {.flags = {"-Xcheck:jni", "--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED"},
               .agent = agent}),
          session(jvm.attach()),
          port(*session->port<TracePort>()) {}

    TraceId start(std::string_view thread, TraceRequest request = {.duration = patience}) {
        request.thread = threadNamed(*refresh(session), thread).id;
        return port.start(request, {});
    }

    /// Of the frames of this method, counted from the innermost.
    TraceId watch(std::string_view name, const std::string& method, int skipped = 0) {
        const SnapshotPtr now = refresh(session);
        const auto frames = framesOf(*now, threadNamed(*now, name));
        std::uint32_t depth = 0;
        while (!frames.at(depth).starts_with(method + "(") || skipped-- > 0) {
            ++depth;
        }
        return start(name, {.method = method, .frameDepth = depth, .duration = patience});
    }

    const Trace& ended(TraceId id) {
        EXPECT_TRUE(waitUntil(
            [&] { return !(snapshot = session->latest())->traces->find(id)->underWay(); }));
        return *snapshot->traces->find(id);
    }

    /// The steps in the target's own methods, such as "enter fetch" and "threw fail".
    std::vector<std::string> story(TraceId id) {
        const Trace& trace = ended(id);
        const TraceReplay calls = replay(snapshot->symbols, trace);
        std::vector<std::string> lines;
        for (const TraceStep& step : calls.steps) {
            const Call& call = calls.calls.at(step.call.value());
            const Frame& frame = snapshot->symbols.frame(call.frame);
            if (!isJdk(frame) && !frame.method.starts_with("lambda") && frame.method != "<init>") {
                const bool threw =
                    step.kind == TraceStep::Kind::Pop && call.outcome == Call::Outcome::Threw;
                lines.push_back(std::string(step.derived ? "derived " : "")
                                    .append(threw ? "threw" : nameOf(step.kind))
                                    .append(" ")
                                    .append(frame.method));
            }
        }
        return lines;
    }

    TargetJvm jvm;
    SessionPtr session;
    TracePort& port;
    SnapshotPtr snapshot;
};

using TraceOf = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(TraceOf);

TEST_P(TraceOf, AThreadInFullModeHasEachCallAndNoPopAtAYield) {
    Tracing tracing(jdk(), Agent::Full);
    const TraceId virtualThread = tracing.start("virtual");
    EXPECT_THAT([&] { tracing.start("virtual"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("already")));
    EXPECT_THAT([&] { tracing.start("ForkJoinPool-1-worker-1"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("carrier")));
    tracing.jvm.send("virtual");
    EXPECT_THAT(tracing.story(virtualThread),
                ElementsAre("resume serve", "enter handle", "enter fetch", "yield fetch",
                            "resume fetch", "pop fetch", "enter fail", "yield fail", "resume fail",
                            "threw fail", "pop handle", "enter <clinit>", "pin <clinit>",
                            "pop <clinit>", "pop serve"));
    EXPECT_EQ(tracing.ended(virtualThread).status, TraceStatus::ThreadEnded);

    const TraceId platform = tracing.start("platform");
    tracing.jvm.send("platform");
    EXPECT_THAT(tracing.story(platform),
                ElementsAre("enter handle", "enter fetch", "pop fetch", "enter fail", "threw fail",
                            "pop handle", "pop serve"));
}

TEST_P(TraceOf, ARawContinuationPopsItsFramesWhenTheyReallyReturn) {
    Tracing tracing(jdk(), Agent::Full);
    const TraceId id = tracing.start("raw");
    tracing.jvm.send("raw\nraw");
    EXPECT_THAT(tracing.story(id),
                ElementsAre("enter generate", "enter emit", "yield emit", "enter between",
                            "pop between", "resume emit", "pop emit", "enter emit", "yield emit",
                            "enter resumeDeeper", "resume emit", "pop emit", "pop generate",
                            "pop resumeDeeper", "pop drive"));
}

TEST_P(TraceOf, OneFrameEndsWhenThatFrameReturns) {
    Tracing tracing(jdk(), Agent::Full);
    const TraceId middle = tracing.watch("nested", "Traced.recurse", 1);
    tracing.jvm.send("nested");
    tracing.jvm.waitFor("WAITING 1");
    EXPECT_TRUE(refresh(tracing.session)->traces->find(middle)->underWay());
    tracing.jvm.send("nested");
    EXPECT_EQ(tracing.ended(middle).status, TraceStatus::Returned);

    // The JVM would drop a request for this frame's pop as its continuation yields.
    tracing.jvm.send("raw");
    refreshUntil(tracing.session, [](const Snapshot& now) {
        const Thread& thread = threadNamed(now, "raw");
        return thread.state == ThreadState::Lock &&
               now.symbols.titleFrame(thread.stack)->method == "generate";
    });
    const TraceId frozen = tracing.watch("raw", "Traced.generate");
    tracing.jvm.send("raw");
    EXPECT_EQ(tracing.ended(frozen).status, TraceStatus::Returned);
}

TEST_P(TraceOf, AnAttachedJvmDerivesPopsFromYields) {
    Tracing tracing(jdk(), Agent::None);
    EXPECT_THAT([&] { tracing.start("platform"); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("full mode")));
    const TraceId id = tracing.start("virtual");
    tracing.jvm.send("virtual");
    EXPECT_THAT(tracing.story(id),
                ElementsAre("resume serve", "derived enter handle", "derived enter fetch",
                            "yield fetch", "resume fetch", "derived pop fetch",
                            "derived enter fail", "yield fail", "resume fail", "derived pop fail",
                            "derived pop handle", "derived enter <clinit>", "pin <clinit>",
                            "derived pop <clinit>", "derived pop serve"));

    const TraceId innermost = tracing.watch("nested", "Traced.recurse");
    tracing.jvm.send("nested");
    EXPECT_EQ(tracing.ended(innermost).status, TraceStatus::Popped);
}

TEST_P(TraceOf, ABusyThreadEndsAtItsLimitsAndReachesALateReader) {
    Tracing tracing(jdk(), Agent::Full);
    const TraceId brief = tracing.start("busy", {.duration = std::chrono::milliseconds(50)});
    EXPECT_EQ(tracing.ended(brief).status, TraceStatus::TimeIsUp);

    const TraceId id = tracing.start("busy", {.duration = patience, .maxEvents = 40'000});
    tracing.jvm.send("busy");
    EXPECT_EQ(tracing.ended(id).status, TraceStatus::Full);
    EXPECT_EQ(tracing.ended(id).events.size(), 40'000U);
    tracing.jvm.waitFor("COMPUTED");
    EXPECT_EQ(refresh(tracing.jvm.attach())->traces->find(id)->events.size(), 40'000U);
}

TEST_P(TraceOf, TheNextThreadToEnterAMethodEndsAsThatReturns) {
    Tracing tracing(jdk(), Agent::Full);
    refresh(tracing.session);
    const auto await = [&](const char* method, Duration duration) {
        return tracing.port.start({.method = method, .duration = duration}, {});
    };
    EXPECT_THAT([&] { await("Traced.absent", patience); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("no method")));
    EXPECT_EQ(tracing.ended(await("Traced.handle", std::chrono::milliseconds(1))).status,
              TraceStatus::NeverEntered);

    const TraceId id = await("Traced.fail", patience);
    tracing.jvm.send("request\nrequest");
    EXPECT_THAT(tracing.story(id),
                ElementsAre("enter fail", "yield fail", "resume fail", "threw fail"));
    EXPECT_EQ(tracing.ended(id).status, TraceStatus::Threw);
    EXPECT_EQ(tracing.ended(id).threadName, "request");
}

TEST(TraceCommand, GetsTheLastEventsOfAJvmThatExits) {
    Tracing tracing(25, Agent::Full);
    Process cli({cliPath(), "trace", tracing.jvm.target(), "virtual", "--seconds", "60", "--json"});
    ASSERT_TRUE(waitUntil([&] { return cli.err().find("Tracing") != std::string::npos; }));
    tracing.jvm.send("exit");
    const auto report = cli.finish().json();
    std::vector<std::string> inFail;
    for (const auto& event : report.at("events").as_array()) {
        if (event.at("method") == "Traced.fail") {
            inFail.push_back(std::string(event.at("type").as_string()) +
                             (event.at("exception").as_bool() ? "!" : ""));
        }
    }
    EXPECT_THAT(inFail, ElementsAre("enter", "yield", "resume", "pop!"));
}

} // namespace
} // namespace loomglass::test
