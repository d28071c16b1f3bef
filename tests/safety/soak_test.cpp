// Tomcat under load, in a VM whose code is in constant motion, while clients use every feature at
// random and are killed or stopped at random. `./dev soak` runs this for much longer.

#include "models/ports/heap.h"
#include "models/ports/stops.h"
#include "models/ports/traces.h"
#include "models/ports/yields.h"
#include "tests/support/paths.h"
#include "tests/support/threads.h"
#include "tests/support/tomcat.h"

#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

namespace loomglass::test {
namespace {

int soakSeconds() {
    const char* chosen = std::getenv("LOOMGLASS_SOAK_SECONDS");
    return chosen != nullptr ? std::stoi(chosen) : 5;
}

/// What the agent holds in the target.
struct Footprint {
    std::int64_t descriptors = 0;
    std::int64_t references = 0;
    std::int64_t residentBytes = 0;
};

Footprint footprintOf(const TargetJvm& jvm) {
    Footprint footprint;
    for (const auto& descriptor :
         std::filesystem::directory_iterator("/proc/" + jvm.target() + "/fd")) {
        std::error_code closed;
        const std::string target = std::filesystem::read_symlink(descriptor, closed);
        // Every connection of the agent has two of these; Tomcat's sockets come and go.
        footprint.descriptors += target.ends_with("[eventfd]") || target.ends_with(".lgr") ? 1 : 0;
    }
    const std::string dump = jvm.jcmd({"Thread.print"});
    std::istringstream counts(dump.substr(dump.rfind("JNI global refs:")));
    std::string word;
    std::int64_t weak = 0;
    counts >> word >> word >> word >> footprint.references >> word >> word >> word >> weak;
    footprint.references += weak;
    std::ifstream("/proc/" + jvm.target() + "/statm") >> word >> footprint.residentBytes;
    footprint.residentBytes *= getpagesize();
    return footprint;
}

ThreadId randomThread(const Snapshot& snapshot, std::mt19937& random) {
    std::vector<ThreadId> ids;
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) { ids.push_back(thread.id); });
    return ids[random() % ids.size()];
}

class RandomClients {
public:
    RandomClients(const TargetJvm& jvm, std::string busyMethod)
        : pid_(jvm.target()), busyMethod_(std::move(busyMethod)) {}

    /// Runs one command on a thread of the snapshot, and half the time does not let it finish.
    void runOne(const Snapshot& snapshot) {
        Arguments command = pickCommand(snapshot);
        command.insert(command.begin(), cliPath());
        Process client(command);
        ++started_;
        if (const auto fate = random_() % 4; fate < 2) {
            std::this_thread::sleep_for(std::chrono::milliseconds(random_() % 150));
            client.signal(fate == 0 ? SIGKILL : SIGSTOP);
            std::this_thread::sleep_for(std::chrono::milliseconds(fate == 0 ? 0 : random_() % 300));
            ++cutShort_;
            return;
        }
        // A thread may have ended by now, and the mode or the JDK may not allow a command.
        const Outcome outcome = client.finish();
        const bool mayRefuse = command[1] == "trace" || command[1] == "locals" ||
                               command[1] == "tags" ||
                               outcome.err.find("Try again.") != std::string::npos ||
                               (command[1] == "yields" && !snapshot.target.eventsRefusal.empty());
        EXPECT_LE(outcome.exitCode, mayRefuse ? 2 : 1) << command[1] << ": " << outcome.err;
    }

    std::string summary() const {
        return fmt::format("{} clients, {} of them cut short", started_, cutShort_);
    }

private:
    Arguments pickCommand(const Snapshot& snapshot) {
        const std::string thread = std::to_string(randomThread(snapshot, random_));
        const std::string file = scratch_ / "out.lgr";
        std::filesystem::remove(file);
        const std::vector<Arguments> commands{
            {"snapshot", pid_, "--threads", "--json"},
            {"diagnose", pid_, "--seconds", "0.2"},
            {"export", pid_, "--format", "folded", "-o", file},
            {"record", pid_, "-o", file, "--seconds", "0.3"},
            {"yields", pid_, "--seconds", "0.2"},
            {"trace", pid_, thread, "--seconds", "0.2"},
            {"trace", pid_, "--method", busyMethod_, "--seconds", "0.3"},
            {"locals", pid_, thread, "--expand", "2"},
            {"locals", pid_, std::to_string(randomThread(snapshot, random_))},
            {"heap", pid_, "--reachable"},
            {"heap", pid_, "--class", "java.lang.String", "--holders"},
            {"heap", pid_, "--threads"},
            {"tags", pid_, "add", "soak", "--thread", thread},
            {"tags", pid_, "path", "soak"},
            {"tags", pid_, "remove", "soak"},
        };
        return commands[random_() % commands.size()];
    }

    std::string pid_;
    std::string busyMethod_;
    ScratchDirectory scratch_;
    std::mt19937 random_{20270102};
    int started_ = 0;
    int cutShort_ = 0;
};

/// Asks far more often than commands can, so as to hit the JVM in its rarest moments.
int pester(const Session& session, const Snapshot& snapshot, std::mt19937& random) {
    const auto heap = session.port<HeapPort>();
    const auto stops = session.port<StopsPort>();
    const auto traces = session.port<TracePort>();
    const auto yields = session.port<YieldsPort>();
    const auto read = [&](ThreadId id) { session.port<LocalsPort>()->read(id, std::nullopt, {}); };
    const std::vector<std::function<void(ThreadId)>> questions{
        read,
        read,
        [&](ThreadId id) { traces->stop(traces->start({.thread = id}, {}), {}); },
        [&](ThreadId id) { stops->suspend(id, {}), stops->resume(id, {}); },
        [&](ThreadId) {
            const Stops added = stops->addBreakpoint({"Maelstrom", "live"}, {});
            stops->removeBreakpoint(added.breakpoints.at(0).id, {});
            stops->resume(0, {});
        },
        [&](ThreadId id) { heap->tagThreads("own", {id}, {}), heap->removeTagSet("own", {}); },
    };
    const std::vector<std::function<void(ThreadId)>> slowQuestions{
        [&](ThreadId) { heap->findHolders({"java.lang.String"}, {}); },
        [&](ThreadId) { yields->finish(yields->begin({}), {}); },
    };
    int answered = 0;
    for (int turn = 0; turn < 12; ++turn) {
        const auto& choices = random() % 100 == 0 ? slowQuestions : questions;
        try {
            choices[random() % choices.size()](randomThread(snapshot, random));
            ++answered;
        } catch (const std::runtime_error&) {
            EXPECT_EQ(session.endReason(), "");
        }
    }
    return answered;
}

/// Stops request threads at a breakpoint, and leaves without a word.
void leaveAtABreakpoint(const TargetJvm& jvm) {
    const SessionPtr session = jvm.attach();
    auto* stops = session->port<StopsPort>();
    stops->addBreakpoint({.className = "TomcatServer$Orders", .method = "doGet"}, {});
    // No request comes once the load has ended.
    std::ignore =
        waitUntil([&] { return !stops->state({}).held.empty(); }, std::chrono::seconds(1));
}

void soak(int jdk, Agent agent, Arguments flags) {
    flags.insert(flags.end(), {"-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch",
                               "-XX:ReservedCodeCacheSize=12m", turmoilFlag()});
    Tomcat tomcat(jdk, {flags, {}, agent});
    const SessionPtr session = tomcat.jvm().attach();
    refresh(session);
    const std::int64_t descriptors = footprintOf(tomcat.jvm()).descriptors;
    RandomClients clients(tomcat.jvm(), "TomcatServer$Orders.doGet");
    std::int64_t requests = 0;
    std::vector<Footprint> footprints;
    for (int half = 0; half < 2; ++half) {
        Process wrk = tomcat.load((soakSeconds() + 1) / 2);
        for (int round = 0; wrk.alive() && !testing::Test::HasFailure(); ++round) {
            if (agent == Agent::Full && round % 8 == 0) {
                leaveAtABreakpoint(tomcat.jvm());
            }
            const SnapshotPtr snapshot = refresh(session);
            ASSERT_EQ(snapshot->census.slowReason, "");
            clients.runOne(*snapshot);
        }
        requests += Tomcat::requestsOf(wrk);
        refreshUntil(session, [](const Snapshot& now) {
            return now.stateCounts[int(ThreadState::Stopped)] == 0;
        });
        // A tag set has a reference for each object, and is meant to stay.
        runCli({"tags", tomcat.jvm().target(), "remove", "soak"});
        footprints.push_back(footprintOf(tomcat.jvm()));
    }

    EXPECT_TRUE(waitUntil([&] { return footprintOf(tomcat.jvm()).descriptors <= descriptors; }));
    // The first half warms the JVM up; the margins are for what it is still compiling and loading.
    EXPECT_LT(footprints[1].references, footprints[0].references + 500);
    EXPECT_LT(footprints[1].residentBytes, footprints[0].residentBytes + (96 << 20));
    EXPECT_EQ(tomcat.jvm().out().find("WARNING in native method"), std::string::npos);
    fmt::print("{} requests; {}; {} self-checks; references {} to {}; resident MB {} to {}\n",
               requests, clients.summary(), session->latest()->census.selfChecks,
               footprints[0].references, footprints[1].references,
               footprints[0].residentBytes >> 20, footprints[1].residentBytes >> 20);
    EXPECT_EQ(tomcat.jvm().finish().exitCode, 0);
}

using Soak = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Soak);

TEST_P(Soak, Attached) {
    soak(jdk(), Agent::None, {"-XX:+UseG1GC", "-Xcheck:jni"});
}

TEST_P(Soak, InFullMode) {
    soak(jdk(), Agent::Full, {"-XX:+UseG1GC"});
}

/// Interpreted, a thread spends far longer in the steps of its birth, mounts and death.
TEST_P(Soak, AmongThreadsThatComeAndGo) {
    for (const Agent agent : {Agent::None, Agent::Full}) {
        TargetJvm jvm(jdk(), "Maelstrom", {{"-Xint", "-Xmx64m", turmoilFlag()}, {}, agent});
        const SessionPtr session = jvm.attach();
        RandomClients clients(jvm, "Maelstrom.live");
        const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(soakSeconds() / 2);
        std::mt19937 random(20270104);
        int answered = 0;
        for (int round = 0; std::chrono::steady_clock::now() < end && !HasFailure(); ++round) {
            const SnapshotPtr snapshot = refresh(session);
            ASSERT_EQ(snapshot->census.slowReason, "");
            answered += pester(*session, *snapshot, random);
            if (round % 128 == 0) {
                clients.runOne(*snapshot);
            }
        }
        EXPECT_GT(answered, 0);
        fmt::print("{} answers; {}\n", answered, clients.summary());
        EXPECT_EQ(jvm.finish().exitCode, 0);
    }
}

} // namespace
} // namespace loomglass::test
