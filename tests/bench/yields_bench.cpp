#include "models/ports/yields.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"
#include "tests/support/paths.h"
#include "tests/support/span_feed.h"
#include "ui/charts/carrier_timeline.h"

#include <QApplication>
#include <fmt/core.h>

#include <thread>

namespace loomglass::bench {
namespace {

/// One carrier, so that the time is that of the yields and not of the scheduler's contention.
test::TargetJvm yieldingJvm(test::Agent agent, const test::Arguments& more = {}) {
    test::Arguments flags{"-Djdk.virtualThreadScheduler.parallelism=1"};
    flags.insert(flags.end(), more.begin(), more.end());
    return {jdk(), "Yielders", {.flags = flags, .agent = agent}};
}

double secondsPerYield(test::TargetJvm& jvm) {
    constexpr int threads = 100;
    constexpr int times = 3'000;
    jvm.send(fmt::format("yield {} {}", threads, times));
    return std::stod(jvm.waitFor("DONE ")) / 1e9 / (threads * times);
}

TEST(Yields, Cost) {
    test::TargetJvm plain = yieldingJvm(test::Agent::None);
    test::TargetJvm bare = yieldingJvm(test::Agent::None, {bareEventsFlag()});
    test::TargetJvm ours = yieldingJvm(test::Agent::Light);
    const SessionPtr session = ours.attach();
    test::refresh(session);
    auto& port = *session->port<YieldsPort>();
    Timing none;
    Timing baseline;
    Timing on;
    Timing off;
    for (int round = 0; round < 13; ++round) {
        none.runs.push_back(secondsPerYield(plain));
        baseline.runs.push_back(secondsPerYield(bare));
        YieldsPort::Hold hold = port.begin({});
        // A storm's steady state, after the sampler has spent what it had saved up.
        secondsPerYield(ours);
        on.runs.push_back(secondsPerYield(ours));
        port.finish(std::move(hold), {});
        off.runs.push_back(secondsPerYield(ours));
    }
    figure("A yield with no agent", none.text());
    figure("A yield with callbacks that store a time and an id", baseline.text());
    figure("A yield while recording", on.text());
    figure("A yield with recording switched off again", off.text());
    figure(
        "Added cost of a yield, against that of those callbacks",
        fmt::format("{:.2f}x", (on.median() - none.median()) / (baseline.median() - none.median())),
        "at most 1.3x");
}

TEST(Yields, Storm) {
    test::TargetJvm jvm(jdk(), "Yielders");
    const SessionPtr session = jvm.attach();
    test::refresh(session);
    session->port<CensusPort>()->setWatching(true);
    YieldsPort::Hold hold = session->port<YieldsPort>()->begin({});
    jvm.send("storm 2000");
    jvm.waitFor("DONE ");
    std::this_thread::sleep_for(std::chrono::seconds(10));
    jvm.send("calm");
    const std::int64_t spins = std::stoll(jvm.waitFor("DONE "));
    session->port<YieldsPort>()->finish(std::move(hold), {});
    const auto yields = session->latest()->yields;
    figure(
        "A storm on all carriers for 10 s",
        fmt::format("{} dropped of {}", formatCount(yields->dropped), formatCount(spins, "yield")),
        "0 dropped");
    EXPECT_EQ(yields->mounts + yields->dropped, spins + 2000);
}

TEST(Yields, MemoryOfTheTarget) {
    constexpr int threads = 200'000;
    const test::ScratchDirectory scratch;
    const auto residentWith = [&](const std::string& agentOptions) {
        const std::string agent = "-agentpath:" + test::agentPath() + agentOptions;
        const test::TargetJvm jvm = crowd(threads, "alike", {{agent, "-XX:+AlwaysPreTouch"}});
        return residentBytesOf(jvm.pid());
    };
    const std::int64_t added =
        residentWith("=record=" + (scratch / "yields.lgr")) - residentWith("");
    figure("Memory in the target for each thread that runs in a recording",
           formatBytes(added / threads));
}

/// Ten seconds of spans of 2,000 threads on eight carriers.
std::vector<protocol::Message> stormBatches(test::SpanFeed& feed, std::int64_t spans) {
    constexpr std::int64_t carriers = 8;
    constexpr std::int64_t batches = 250;
    const std::int64_t perLane = spans / carriers / batches;
    const std::int64_t step = 10'000'000'000 / (perLane * batches);
    std::vector<protocol::Message> messages;
    for (std::int64_t batch = 0; batch < batches; ++batch) {
        test::SpanFeed::Lanes lanes(carriers);
        for (std::int64_t i = batch * perLane; i < (batch + 1) * perLane; ++i) {
            for (std::int64_t lane = 0; lane < carriers; ++lane) {
                const std::int64_t mixed = (i * carriers + lane) * 7919;
                lanes[lane].push_back(test::SpanFeed::span(
                    1 + i * step, 1 + i * step + step * (1 + mixed % 7) / 8, 1 + mixed % 2000));
            }
        }
        messages.push_back(feed.batch(1 + (batch + 1) * perLane * step, lanes));
    }
    return messages;
}

TEST(Yields, Ingest) {
    constexpr std::int64_t spans = 10'000'000;
    test::SpanFeed source;
    const auto messages = stormBatches(source, spans);
    std::size_t bytes = 0;
    const Timing timing = measure(5, [&] {
        test::SpanFeed feed;
        std::ranges::for_each(messages, [&](const auto& message) { feed.feed(message); });
        bytes = feed.publish()->yields->log->spanBytes();
    });
    figure("Messages into the store, at two events a span",
           fmt::format("{:.0f} million events a second", 2 * spans / timing.median() / 1e6),
           "10 million");
    figure("Memory", fmt::format("{:.1f} bytes a span", static_cast<double>(bytes) / spans),
           "at most 24");
}

TEST(Yields, Painting) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    int count = 1;
    std::string name = "bench";
    char* arguments = name.data();
    const QApplication application(count, &arguments);
    std::array<CarrierTimeline, 2> charts;
    for (const std::int64_t spans : {10'000, 10'000'000}) {
        test::SpanFeed feed;
        std::ranges::for_each(stormBatches(feed, spans),
                              [&](const auto& message) { feed.feed(message); });
        CarrierTimeline& chart = charts[spans == 10'000 ? 0 : 1];
        chart.resize(1600, 300);
        chart.show();
        chart.setScene(std::make_shared<TimelineScene>(TimelineScene{Timeline(feed.publish())}));
    }
    QApplication::processEvents();
    int pans = 0;
    // Each is held against its slowest zoom: at the same zoom, one is dense and the other empty.
    std::array<Timing, 2> slowest{Timing{{0}}, Timing{{0}}};
    for (Duration length = std::chrono::seconds(10); length > std::chrono::microseconds(2);
         length /= 2) {
        const auto paint = [&](CarrierTimeline& chart) {
            const WallTime from =
                WallTime(std::chrono::seconds(10) - length) - length * (++pans % 20) / 20;
            chart.showRange({from, from + length});
            chart.viewport()->repaint();
        };
        const auto [few, many] =
            interleave(9, [&] { paint(charts[0]); }, [&] { paint(charts[1]); });
        slowest[0] =
            std::max(slowest[0], few, [](auto& a, auto& b) { return a.median() < b.median(); });
        slowest[1] =
            std::max(slowest[1], many, [](auto& a, auto& b) { return a.median() < b.median(); });
    }
    figure("Painting 10,000 spans, 8 lanes of 1,600 pixels, at the slowest zoom",
           slowest[0].text());
    figure("Painting 10 million, at the slowest zoom",
           fmt::format("{}, {:.2f}x", slowest[1].text(), slowest[1].median() / slowest[0].median()),
           "at most 2x, under 16 ms");
}

} // namespace
} // namespace loomglass::bench
