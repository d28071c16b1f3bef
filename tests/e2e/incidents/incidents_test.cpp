#include "models/findings/diagnosis.h"
#include "tests/support/tomcat.h"

#include <boost/json.hpp>
#include <gmock/gmock.h>

#include <map>
#include <thread>

namespace loomglass::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

/// A finding in words, which a failing test prints.
struct Told {
    std::string kind;
    Severity severity = Severity::Info;
    std::string summary;
    std::string advice;
    Arguments threads;
    std::string frames;
};

/// A class of the package `incidents`, on two carriers unless a flag says otherwise.
class Scene {
public:
    Scene(int jdk, const std::string& name, JvmOptions options = {})
        : jvm_(jdk, "incidents." + name, onTwoCarriers(std::move(options))) {}

    const TargetJvm& jvm() const { return jvm_; }

    /// Refreshes until `enough` holds, and gives the findings then.
    std::vector<Told> watchUntil(const std::function<bool(const Diagnosis&)>& enough) {
        const SessionPtr session = jvm_.attach();
        Diagnosis diagnosis;
        const bool found = waitUntil(
            [&] {
                std::this_thread::sleep_for(std::chrono::milliseconds(100));
                diagnosis = diagnose(*session, refresh(session));
                return enough(diagnosis);
            },
            std::chrono::seconds(20));
        std::vector<Told> told;
        std::string summaries;
        for (const Finding& finding : diagnosis.findings) {
            told.push_back(tell(*diagnosis.snapshot, finding));
            summaries += finding.summary + "\n";
        }
        if (!found) {
            throw std::runtime_error("The findings stayed at:\n" + summaries + jvm_.err());
        }
        return told;
    }

    /// Waits for so many findings of this kind, and for there to be no other.
    std::vector<Told> findings(std::string_view kind, std::size_t count) {
        return watchUntil([&](const Diagnosis& diagnosis) {
            return diagnosis.findings.size() == count &&
                   std::ranges::count(diagnosis.findings, kind, &Finding::kind) ==
                       static_cast<std::ptrdiff_t>(count);
        });
    }
    Told finding(std::string_view kind) { return findings(kind, 1).front(); }

private:
    static JvmOptions onTwoCarriers(JvmOptions options) {
        options.flags.insert(options.flags.begin(), "-Djdk.virtualThreadScheduler.parallelism=2");
        return options;
    }

    static Told tell(const Snapshot& snapshot, const Finding& finding) {
        Told told{std::string(finding.kind), finding.severity, finding.summary, finding.advice};
        for (const ThreadIndex index : finding.threads()) {
            told.threads.emplace_back(snapshot.nameOf(snapshot.threads[index]));
        }
        for (const FrameId frame : finding.frames()) {
            told.frames += toString(snapshot.symbols.frame(frame)) + "\n";
        }
        return told;
    }

    TargetJvm jvm_;
};

Told involving(const std::vector<Told>& findings, const std::string& thread) {
    for (const Told& told : findings) {
        if (std::ranges::count(told.threads, thread) > 0) {
            return told;
        }
    }
    throw std::runtime_error("No finding involves " + thread);
}

/// The commonest way to pin on each JDK.
std::string usualPin(int jdk) {
    return jdk < 24 ? "monitor" : "clinit";
}

void expectFreeLockHang(const Told& hang) {
    EXPECT_EQ(hang.severity, Severity::Critical);
    EXPECT_THAT(hang.threads, UnorderedElementsAre("pinned-1", "pinned-2", "successor", "latecomer",
                                                   "latecomer", "latecomer"));
    EXPECT_THAT(hang.summary, AllOf(HasSubstr("2 of 2 carriers"), HasSubstr("which is free"),
                                    HasSubstr("\"successor\""), HasSubstr("3 never ran")));
    EXPECT_THAT(hang.frames, HasSubstr("FreeLock.useLock"));
}

void expectEveryCycle(int jdk, Agent agent) {
    Scene scene(jdk, "Deadlocks",
                {.flags = {"-Djdk.virtualThreadScheduler.parallelism=8"}, .agent = agent});
    const std::vector<Told> cycles = scene.findings("deadlock", 6);
    for (const auto& [name, frame] :
         std::map<std::string, std::string>{{"monitors", "Deadlocks.monitors"},
                                            {"locks", "Deadlocks.locks"},
                                            {"readWrite", "Deadlocks.readWrite"},
                                            {"clinit", "Deadlocks$Left.<clinit>"},
                                            {"join", "Deadlocks.join"},
                                            {"mixed", "Deadlocks.monitorThenLock"}}) {
        const Told cycle = involving(cycles, name + "-a");
        EXPECT_EQ(cycle.severity, Severity::Critical);
        EXPECT_THAT(cycle.threads, UnorderedElementsAre(name + "-a", name + "-b"));
        EXPECT_THAT(cycle.frames, HasSubstr(frame));
    }
}

TEST(IncidentOn21, MonitorsPinEveryCarrierWhileTheLockIsFree) {
    const Told hang =
        Scene(21, "FreeLock", {.arguments = {"monitor"}}).finding("carriers-exhausted");
    expectFreeLockHang(hang);
    EXPECT_THAT(hang.frames, HasSubstr("Pins.inMonitor"));
    EXPECT_THAT(hang.advice, HasSubstr("synchronized"));
}

using Incident = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Incident);

TEST_P(Incident, InitialisersPinEveryCarrierOfALaunchedJvm) {
    const Told hang = Scene(jdk(), "FreeLock", {.arguments = {"clinit"}, .agent = Agent::Full})
                          .finding("carriers-exhausted");
    expectFreeLockHang(hang);
    EXPECT_THAT(hang.summary, HasSubstr("the initialiser of incidents.Pins$"));
    EXPECT_THAT(hang.advice, Not(HasSubstr("synchronized")));
}

TEST_P(Incident, ClassLoadingPinsEveryCarrier) {
    const Told hang =
        Scene(jdk(), "FreeLock", {.arguments = {"loading"}}).finding("carriers-exhausted");
    expectFreeLockHang(hang);
    EXPECT_THAT(hang.summary, HasSubstr("by the loading of java.lang.Object"));
}

TEST_P(Incident, WaitersForAPoolStarveItsHolder) {
    const Told hang =
        Scene(jdk(), "StarvedPool", {.arguments = {usualPin(jdk())}}).finding("carriers-exhausted");
    EXPECT_THAT(hang.threads, UnorderedElementsAre("pinned-1", "pinned-2", "holder"));
    EXPECT_THAT(hang.summary, HasSubstr("an empty ArrayBlockingQueue"));
    EXPECT_THAT(hang.frames,
                AllOf(HasSubstr("StarvedPool.borrow"), HasSubstr("StarvedPool.query")));
}

TEST_P(Incident, PinnedClientsStarveTheirServer) {
    const Told hang = Scene(jdk(), "SocketToSelf", {.arguments = {usualPin(jdk())}})
                          .finding("carriers-exhausted");
    EXPECT_THAT(hang.threads, IsSupersetOf({"pinned-1", "pinned-2", "server"}));
    EXPECT_THAT(hang.summary, HasSubstr("socket"));
    EXPECT_THAT(hang.frames, HasSubstr("SocketToSelf.readReply"));
}

TEST_P(Incident, CyclesOfEveryKind) {
    expectEveryCycle(jdk(), Agent::None);
}

TEST_P(Incident, CyclesOfEveryKindInALaunchedJvm) {
    expectEveryCycle(jdk(), Agent::Full);
}

TEST_P(Incident, SlowWorkUnderAPin) {
    Scene scene(jdk(), "SlowPins", {.flags = {"-Djdk.virtualThreadScheduler.parallelism=4"}});
    const std::vector<Told> pins = scene.findings("pinned", jdk() < 24 ? 2 : 1);
    const Told upcall = involving(pins, "upcall");
    EXPECT_EQ(upcall.severity, Severity::Warning);
    EXPECT_THAT(upcall.summary, AllOf(HasSubstr("by a native call"), HasSubstr("for at least")));
    EXPECT_THAT(upcall.frames, AllOf(HasSubstr("Pins.inUpcall"), HasSubstr("SlowPins.descend")));
    if (jdk() < 24) {
        EXPECT_THAT(
            involving(pins, "cache").frames,
            AllOf(HasSubstr("ConcurrentHashMap.computeIfAbsent"), HasSubstr("SlowPins.lookUp")));
    }
}

TEST_P(Incident, CrowdsWaitWhileCarriersIdle) {
    const std::vector<Told> jams = Scene(jdk(), "Bottlenecks").findings("contention", 2);
    const Told semaphore = involving(jams, "caller");
    EXPECT_EQ(semaphore.severity, Severity::Warning);
    EXPECT_EQ(semaphore.threads.size(), 9800);
    EXPECT_THAT(semaphore.summary,
                AllOf(HasSubstr("0 permits"), HasSubstr("No carrier is pinned")));
    EXPECT_THAT(semaphore.frames, HasSubstr("Bottlenecks.callBackend"));
    const Told pool = involving(jams, "borrower");
    EXPECT_EQ(pool.threads.size(), 500);
    EXPECT_THAT(pool.summary, HasSubstr("an empty LinkedBlockingQueue"));
}

TEST_P(Incident, NobodyWillWakeTheWaiter) {
    Scene scene(jdk(), "Stalls",
                {.flags = {"--add-opens=java.base/java.util.concurrent.locks=ALL-UNNAMED"}});
    const std::vector<Told> stalls = scene.findings("stalled", 2);
    const Told lost = involving(stalls, "forgotten");
    EXPECT_THAT(lost.summary, AllOf(HasSubstr("nobody holds"), HasSubstr("PARKED")));
    EXPECT_THAT(lost.frames, HasSubstr("Stalls.awaitForgotten"));
    EXPECT_THAT(involving(stalls, "abandoned").summary, HasSubstr("ended without releasing"));
}

TEST_P(Incident, BusyLoopsKeepTheCarriers) {
    const Told hogs = Scene(jdk(), "BusyLoops").finding("carrier-hog");
    EXPECT_THAT(hogs.threads,
                UnorderedElementsAre("hog-1", "hog-2", "starved", "starved", "starved"));
    EXPECT_THAT(hogs.frames, HasSubstr("BusyLoops.spin"));
}

TEST_P(Incident, RequestsLeaveSleepers) {
    const Told leak = Scene(jdk(), "Leak").finding("thread-leak");
    EXPECT_THAT(leak.threads, Each("expiry"));
    EXPECT_THAT(leak.summary, AllOf(HasSubstr("a second"), HasSubstr("incidents.Leak$Expiry")));
    EXPECT_THAT(leak.frames, HasSubstr("Leak$Expiry.run"));
}

TEST_P(Incident, AHealthyServerRaisesNoWarning) {
    Scene(jdk(), "Healthy", {.arguments = {"100000"}}).watchUntil([](const Diagnosis& diagnosis) {
        for (const Finding& finding : diagnosis.findings) {
            EXPECT_EQ(finding.severity, Severity::Info) << finding.summary;
        }
        return diagnosis.watched >= std::chrono::milliseconds(2500);
    });
}

TEST_P(Incident, TomcatUnderLoadRaisesNoWarning) {
    Tomcat tomcat(jdk());
    Process wrk = tomcat.load(3);
    const boost::json::value report = runCliJson({"diagnose", tomcat.jvm().target()});
    for (const boost::json::value& finding : report.at("findings").as_array()) {
        EXPECT_EQ(finding.at("severity"), "info") << finding.at("summary");
    }
    EXPECT_GT(Tomcat::requestsOf(wrk), 0);
}

TEST_P(Incident, DiagnoseFindsTheHangInTheJvmAndInItsDump) {
    const Scene scene(jdk(), "FreeLock", {.arguments = {"clinit"}});
    const Outcome live = runCli({"diagnose", scene.jvm().target(), "--json"});
    EXPECT_EQ(live.exitCode, 1);
    const boost::json::value hang = live.json().at("findings").at(0);
    EXPECT_EQ(hang.at("kind"), "carriers-exhausted");
    EXPECT_EQ(hang.at("severity"), "critical");
    EXPECT_EQ(hang.at("threads").as_array().size(), 6);
    EXPECT_THAT(value_to<Arguments>(hang.at("frames")), Contains(HasSubstr("<clinit>")));

    const ScratchDirectory scratch;
    scene.jvm().jcmd({"Thread.dump_to_file", "-format=json", scratch / "dump.json"});
    const Outcome dump = runCli({"diagnose", scratch / "dump.json"});
    EXPECT_EQ(dump.exitCode, 1);
    EXPECT_THAT(dump.out, AllOf(HasSubstr("[critical] Every carrier is pinned"),
                                HasSubstr("one dump cannot prove"),
                                HasSubstr("> at incidents.Pins$First.<clinit>")));
}

} // namespace
} // namespace loomglass::test
