#include "models/analysis/timeline.h"
#include "tests/support/span_feed.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace loomglass::test {
namespace {

WallTime atNanos(std::int64_t nanos) {
    return WallTime(Duration(nanos));
}

TEST(Timeline, SumsAndPixelsAgreeWithTheSpans) {
    EXPECT_TRUE(rc::check([] {
        const int count = *rc::gen::inRange(1, 6000);
        std::uint32_t random = *rc::gen::arbitrary<std::uint32_t>();
        const auto below = [&](int bound) {
            return ((random = random * 1664525 + 1013904223) >> 8) % bound;
        };
        std::vector<wire::Span> spans;
        std::int64_t now = 1;
        for (int i = 0; i < count; ++i) {
            const std::int64_t start = now + below(below(50) == 0 ? 40'000 : 300);
            now = start + 1 + below(below(50) == 0 ? 40'000 : 300);
            spans.push_back(
                SpanFeed::span(start, now, i + 1, wire::YieldReason::Park, below(100) == 0));
        }
        SpanFeed feed;
        feed.feed(feed.batch(now, {spans}));
        const Timeline timeline(feed.publish());
        constexpr int width = 300;
        const std::int64_t from = *rc::gen::inRange<std::int64_t>(0, now);
        const std::int64_t perPixel = *rc::gen::inRange<std::int64_t>(1, 20'000);
        const std::int64_t to = from + width * perPixel;
        const auto pieces =
            layOutLane(timeline.lanes().at(0), atNanos(from), Duration(to - from), width);
        RC_ASSERT(std::ssize(pieces) <= width);

        RangeSums expected;
        for (const wire::Span& span : spans) {
            if (span.end() <= from || span.start() >= to) {
                continue;
            }
            const bool pinned =
                (span.thread_and_marks() & std::uint64_t(wire::SpanMark::Pinned)) != 0;
            ++expected.mounts;
            expected.pins += pinned ? 1 : 0;
            expected.busy += Duration(std::min(to, span.end()) - std::max(from, span.start()));
            // No span, and no pin, is too short to show.
            const auto x = std::max<std::int64_t>(0, span.start() - from) / perPixel;
            RC_ASSERT(std::ranges::any_of(pieces, [&](const TimelinePiece& piece) {
                return piece.left <= x && x <= piece.right && (piece.pinned || !pinned);
            }));
        }
        const RangeSums sums = timeline.sum(atNanos(from), atNanos(to));
        RC_ASSERT(sums.mounts == expected.mounts);
        RC_ASSERT(sums.pins == expected.pins);
        RC_ASSERT(sums.busy.count() == expected.busy.count());
    }));
}

TEST(YieldLog, DropsTheOldestSpansToStayWithinItsCap) {
    YieldLog log(4 * sizeof(SpanLane::Chunk));
    constexpr std::int64_t count = 10 * SpanLane::chunkLength;
    for (std::int64_t i = 0; i < count; ++i) {
        const Span span = Span::between(atNanos(10 * i), atNanos(10 * i + 5), i + 1);
        log.addSpans(1 + i % 2, {&span, 1});
    }
    EXPECT_EQ(log.spanBytes(), 4 * sizeof(SpanLane::Chunk));
    EXPECT_LE(sizeof(SpanLane::Chunk), 24 * SpanLane::chunkLength);
    const SpanLane newest = log.lanes(WallTime::max()).at(1);
    EXPECT_EQ(newest[newest.size() - 1].thread(), count);
    EXPECT_EQ(newest[0].thread(), count - 4 * SpanLane::chunkLength + 2);
    EXPECT_LT(log.spansKeptFrom(), newest[0].start());
    EXPECT_EQ(log.lanes(atNanos(100)).at(0).size(), 0U);
}

TEST(YieldLog, KeepsTheSumsOfSamplesThatHaveGone) {
    YieldLog log;
    std::vector<YieldSample> samples(YieldLog::maxSamples + 10,
                                     {.time = atNanos(5), .weightLog2 = 1});
    log.addSamples(samples);
    EXPECT_EQ(log.samples({}, atNanos(5)).size(), YieldLog::maxSamples);
    EXPECT_EQ(log.sitesUpTo(atNanos(5)).at({}).count(), 2 * std::ssize(samples));
}

TEST(YieldsDecoder, CountsWhatItMissedButNotWhatCameBeforeItBegan) {
    SpanFeed feed;
    feed.batch(100, {{SpanFeed::span(10, 20, 7)}});
    feed.feed(feed.batch(200, {{SpanFeed::span(110, 120, 7)}}));
    const SnapshotPtr early = feed.publish();
    feed.batch(300, {{SpanFeed::span(210, 220, 7), SpanFeed::span(230, 240, 7)}});
    feed.feed(feed.batch(400, {{SpanFeed::span(310, 320, 7)}}));
    const Timeline late(feed.publish());

    EXPECT_EQ(late.snapshot().yields->yields(), 2);
    EXPECT_EQ(late.snapshot().yields->dropped, 2);
    ASSERT_EQ(late.gaps().size(), 1U);
    EXPECT_EQ(late.gaps()[0].from, atNanos(200));
    EXPECT_EQ(late.gaps()[0].to, atNanos(300));
    EXPECT_EQ(early->yields->dropped, 0);
    EXPECT_EQ(Timeline(early).lanes().at(0).spans.size(), 1U);
}

TEST(YieldsDecoder, TakesBackAYieldThatTurnsOutToBeAPin) {
    SpanFeed feed;
    feed.feed(feed.batch(100, {{SpanFeed::span(10, 20, 7)}}));
    feed.feed(feed.batch(200, {{SpanFeed::span(10, 150, 7, wire::YieldReason::End, true)}}));
    const Timeline timeline(feed.publish());
    const Yields& yields = *timeline.snapshot().yields;
    EXPECT_EQ(yields.yields(), 0);
    EXPECT_EQ(yields.mounts, 1);
    EXPECT_EQ(yields.pinnedMounts, 1);
    EXPECT_EQ(timeline.sum(atNanos(0), atNanos(200)).busy, Duration(140));
}

} // namespace
} // namespace loomglass::test
