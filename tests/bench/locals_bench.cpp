#include "models/analysis/column_tally.h"
#include "models/analysis/filter.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"
#include "tests/support/threads.h"

namespace loomglass::bench {
namespace {

constexpr const char* localsThreadName = "request-handler-42";
constexpr int localsWarmUps = 300;
constexpr int localsRuns = 200;

Job wholeStackRead(const SessionPtr& session) {
    const SnapshotPtr snapshot = test::refresh(session);
    return [session, id = test::threadNamed(*snapshot, localsThreadName).id] {
        ASSERT_GT(session->port<LocalsPort>()->read(id, std::nullopt, {}).frames.size(), 25);
    };
}

TEST(Locals, AmongFewAndMany) {
    const test::TargetJvm few = crowd(100, "named");
    const test::TargetJvm many = crowd(1'000'000, "named");
    const Job readFew = wholeStackRead(few.attach());
    const Job readMany = wholeStackRead(many.attach());
    figure("A stack's locals, first read after attach", measure(1, readMany).text());
    interleave(localsWarmUps, readMany, readFew);
    const auto [amongMany, amongFew] = interleave(localsRuns, readMany, readFew);
    compare("A stack's locals among 1,000,000 threads", amongMany, "among 100", amongFew, "1x");
}

TEST(Locals, AgainstJdi) {
    test::TargetJvm jvm = crowd(100, "named",
                                {.flags = {"-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,"
                                           "address=127.0.0.1:0,includevirtualthreads=y"},
                                 .ready = ""});
    const std::string port = jvm.waitFor("Listening for transport dt_socket at address: ");
    jvm.waitFor("READY");
    test::TargetJvm peer(jdk(), "JdiPeer", {.arguments = {port, localsThreadName}});
    const Job read = wholeStackRead(jvm.attach());
    Timing ours;
    Timing theirs;
    for (int run = -localsWarmUps; run < localsRuns; ++run) {
        const double own = secondsOf(read);
        peer.send("read");
        const double other = std::stod(peer.waitFor("READ "));
        if (run >= 0) {
            ours.runs.push_back(own);
            theirs.runs.push_back(other);
        }
    }
    compare("A stack's locals", ours, "JDI", theirs, "2x");
}

TEST(Locals, Column) {
    const test::TargetJvm jvm(jdk(), "LocalsSubject", {.arguments = {"group", "10000"}});
    const SessionPtr session = jvm.attach();
    const SnapshotPtr snapshot = test::refresh(session);
    const Thread& member = test::threadNamed(*snapshot, "waiter-1");
    const auto threads = threadsLike(*snapshot, Filter().select(*snapshot), member);
    const Stack stack = snapshot->symbols.stack(member.stack);
    const auto serve = std::ranges::find_if(
        stack, [&](FrameId id) { return snapshot->symbols.frame(id).method == "serve"; });
    int reports = 0;
    const Timing column = measure(3, [&] {
        ColumnTally tally;
        reports = 0;
        session->port<LocalsPort>()->readColumn(
            threads, FramePlace::in(*snapshot, member, serve - stack.begin()), {"order", "tenant"},
            {.progress = [&](double) { ++reports; }},
            [&](ThreadId id, ColumnCell cell) { tally.add(id, std::move(cell)); });
        ASSERT_EQ(tally.rows().at(0).threads.size(), 9000);
    });
    figure("A column over 10,000 threads", column.text() + ", in " + formatCount(reports, "part"),
           "streams in");
}

} // namespace
} // namespace loomglass::bench
