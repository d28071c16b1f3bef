#include "app/reports/export_formats.h"
#include "models/analysis/site_ranking.h"
#include "models/analysis/timeline.h"
#include "models/findings/diagnosis.h"
#include "models/ports/yields.h"
#include "models/store/figures.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include <csignal>

namespace loomglass::test {
namespace {

using namespace std::chrono_literals;

/// A JVM of `Yielders` that is being recorded.
struct YieldRecording {
    explicit YieldRecording(int jdk, const JvmOptions& options = {.flags = {"-Xcheck:jni"}})
        : jvm(jdk, "Yielders", options), session(jvm.attach()), port(*session->port<YieldsPort>()) {
        refresh(session);
        hold = port.begin({});
    }

    std::int64_t act(const std::string& line) {
        jvm.send(line);
        return std::stoll(jvm.waitFor("DONE "));
    }

    const Yields& finish() {
        port.finish(std::move(hold), {});
        snapshot = session->latest();
        return *snapshot->yields;
    }

    /// The sites whose first application frame is of this method.
    std::vector<YieldSite> at(std::string_view method, std::vector<YieldSite> sites) const {
        std::erase_if(sites, [&](const YieldSite& site) {
            return snapshot->symbols.titleFrame(site.key.stack)->method != method;
        });
        return sites;
    }

    TargetJvm jvm;
    SessionPtr session;
    YieldsPort& port;
    YieldsPort::Hold hold;
    SnapshotPtr snapshot;
};

using Yielding = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Yielding);

TEST_P(Yielding, CountsEachYieldAndNoEndOrPin) {
    YieldRecording recording(jdk());
    recording.act("yield 10 20");
    recording.act("sleep 5 3");
    recording.act("pin");
    const Yields& yields = recording.finish();

    EXPECT_EQ(yields.yields(), 215);
    EXPECT_EQ(yields.count(YieldReason::Yield), 200);
    EXPECT_EQ(yields.count(YieldReason::TimedPark), 15);
    EXPECT_EQ(yields.starts, 16);
    EXPECT_EQ(yields.count(YieldReason::End), 16);
    EXPECT_EQ(yields.dropped, 0);
    const SiteRanking ranking = rankSites(yields);
    const YieldSite sleep = recording.at("sleepily", ranking.yields).at(0);
    EXPECT_EQ(sleep.count(), 15);
    EXPECT_EQ(causeOf(recording.snapshot->symbols, sleep.key), "sleep");
    EXPECT_GE(sleep.away.longest, 19ms);
    EXPECT_EQ(recording.at("<clinit>", ranking.pins).at(0).count(), 1);

    const Timeline timeline(recording.snapshot);
    ThreadId pinned = 0;
    for (const YieldSample& sample : timeline.samples(yields.from, yields.until)) {
        pinned = sample.kind == SampleKind::Pinned ? sample.thread : pinned;
    }
    const SpanLane own = timeline.laneOf(pinned).spans;
    ASSERT_EQ(own.size(), 1U);
    EXPECT_TRUE(own[0].pinned && own[0].started && own[0].reason == YieldReason::End);
    EXPECT_GE(own[0].length(), 50ms);
}

TEST_P(Yielding, TellsMonitorsAndSocketsApart) {
    YieldRecording recording(jdk());
    recording.act("monitor");
    recording.act("pinned-monitor");
    recording.act("socket");
    const Yields& yields = recording.finish();
    const SiteRanking ranking = rankSites(yields);
    std::vector<std::string_view> causes;
    causes.reserve(ranking.yields.size());
    for (const YieldSite& site : ranking.yields) {
        causes.push_back(causeOf(recording.snapshot->symbols, site.key));
    }

    EXPECT_THAT(causes, testing::Contains("I/O"));
    EXPECT_EQ(yields.count(YieldReason::End), 3);
    // Up to JDK 23 a monitor always pins.
    const int unmounts = jdk() >= 24 ? 1 : 0;
    EXPECT_EQ(yields.count(YieldReason::Monitor), unmounts);
    EXPECT_EQ(yields.count(YieldReason::Wait), unmounts);
    EXPECT_EQ(recording.at("enterAndWait", ranking.pins).size(), 4U - 2 * unmounts);
}

TEST_P(Yielding, AccountsForEveryYieldOfAStormAndKeepsARareLongWait) {
    YieldRecording recording(jdk(), {});
    recording.act("nap-in-storm 200");
    const std::int64_t spins = recording.act("calm");
    const Yields& yields = recording.finish();

    // Each thread's end, and the nap's two mounts, may be among the drops.
    EXPECT_EQ(yields.mounts + yields.dropped, spins + 200 + 2);
    const SiteRanking ranking = rankSites(yields);
    EXPECT_NEAR(recording.at("spin", ranking.yields).at(0).count(), spins, spins / 3.0);
    EXPECT_GE(recording.at("longNap", ranking.yields).at(0).away.longest, 399ms);
}

TEST_P(Yielding, SumsEachThreadAndRecordsNothingWhileOff) {
    YieldRecording recording(jdk());
    const ThreadId lingering = recording.act("linger 1 7");
    refresh(recording.session);
    const Yields& first = recording.finish();
    const ThreadTotals totals = *first.totalsOf(lingering);
    EXPECT_EQ(totals.mounts, 8U);
    EXPECT_TRUE(totals.started);
    EXPECT_EQ(totals.first + totals.running + totals.waiting, first.until);

    recording.act("yield 1 100");
    recording.hold = recording.port.begin({});
    recording.act("yield 1 5");
    const Yields& second = recording.finish();
    EXPECT_EQ(second.count(YieldReason::Yield), 12);
    ASSERT_EQ(second.log->gaps().size(), 1U);
    EXPECT_FALSE(second.log->gaps().front().lost);
}

TEST_P(Yielding, IsDiagnosedAsASpin) {
    TargetJvm jvm(jdk(), "Yielders");
    jvm.send("storm 2000");
    jvm.waitFor("DONE");
    const auto findings = runCliJson({"diagnose", jvm.target()}).at("findings").as_array();
    ASSERT_EQ(findings.size(), 1U) << findings;
    EXPECT_EQ(findings[0].at("kind"), "yield-spin");
    EXPECT_THAT(findings[0].at("summary").as_string().c_str(),
                testing::HasSubstr("times a second at Yielders.spin"));
    EXPECT_GT(findings[0].at("threads").as_array().size(), 1000U);
}

TEST(RecordedMounts, OfADiagnosisEndBeforeTheyCostTheJvmMuch) {
    // JDK 21 gives each thread of a storm its turn.
    TargetJvm jvm(21, "Yielders", {.flags = {"-Xmx512m"}});
    jvm.send("storm 110000");
    jvm.waitFor("DONE");
    const SessionPtr witness = jvm.attach();
    refresh(witness);
    Process diagnosis({cliPath(), "diagnose", jvm.target(), "--seconds", "600"});
    refreshUntil(witness, [](const Snapshot& now) { return now.yields && !now.yields->recording; });
    EXPECT_TRUE(diagnosis.alive());
    EXPECT_THAT(diagnosis.err(), testing::HasSubstr("no longer recorded"));
}

TEST(RecordedMounts, GiveAHogItsExactTimeAndGoIntoPerfetto) {
    YieldRecording recording(25, {.flags = {"-Djdk.virtualThreadScheduler.parallelism=1"}});
    recording.act("yield 1 3");
    recording.act("hog 2");
    Diagnosis diagnosis;
    refreshUntil(recording.session, [&](const Snapshot&) {
        diagnosis = diagnose(*recording.session, recording.session->latest());
        return !diagnosis.findings.empty();
    });
    const Span mount = diagnosis.snapshot->yields->open.at(0).span;
    EXPECT_EQ(diagnosis.findings[0].kind, "carrier-hog");
    EXPECT_THAT(diagnosis.findings[0].summary,
                testing::HasSubstr(" for " + formatDuration(mount.length())));

    std::ostringstream exported;
    writePerfettoTrace(exported, {.session = recording.session, .snapshot = diagnosis.snapshot},
                       {});
    const auto events = boost::json::parse(exported.str()).at("traceEvents").as_array();
    EXPECT_EQ(std::ranges::count_if(events,
                                    [](const auto& event) {
                                        return event.at("ph") == "X" &&
                                               event.at("args").as_object().contains("left");
                                    }),
              5);
}

TEST(YieldsCommand, GetsTheLastYieldsOfAJvmThatExits) {
    TargetJvm jvm(25, "Yielders");
    Process cli({cliPath(), "yields", jvm.target(), "--seconds", "600", "--json"});
    ASSERT_TRUE(waitUntil([&] { return cli.err().find("Recording") != std::string::npos; }));
    jvm.send("yield 3 10");
    jvm.finish();
    const auto report = cli.finish().json();
    EXPECT_EQ(report.at("yields"), 30);
    EXPECT_EQ(report.at("dropped"), 0);
    EXPECT_EQ(report.at("sites").at(0).at("count"), 30);
    EXPECT_THAT(serialize(report.at("sites").at(0).at("frames")),
                testing::HasSubstr("Yielders.politely(Yielders.java:"));
}

TEST(YieldsCommand, ThatStopsReadingLosesEventsAndBlocksNoThread) {
    TargetJvm jvm(25, "Yielders");
    Process cli({cliPath(), "yields", jvm.target(), "--seconds", "600", "--json"});
    ASSERT_TRUE(waitUntil([&] { return cli.err().find("Recording") != std::string::npos; }));
    const auto act = [&](const std::string& line) {
        jvm.send(line);
        jvm.waitFor("DONE");
    };
    cli.signal(SIGSTOP);
    act("yield 100 12000");
    cli.signal(SIGCONT);
    act("nap");
    cli.signal(SIGINT);
    const auto report = cli.finish().json();
    EXPECT_GT(report.at("dropped").as_int64(), 0);
    EXPECT_EQ(report.at("mounts").as_int64() + report.at("dropped").as_int64(), 100 * 12'001 + 2);
}

} // namespace
} // namespace loomglass::test
