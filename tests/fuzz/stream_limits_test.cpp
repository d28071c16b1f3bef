#include "agent/protocol/census_generated.h"
#include "agent/protocol/control_generated.h"
#include "app/sources/stream/stream_decoder.h"
#include "app/sources/stream/stream_limits.h"
#include "models/store/figures.h"
#include "tests/fuzz/capped.h"
#include "tests/fuzz/examination.h"
#include "tests/fuzz/message_maker.h"

#include <gmock/gmock.h>

namespace loomglass::fuzz {
namespace {

using protocol::Message;

wire::CensusEndT censusEndAt(std::int64_t time, std::int64_t duration = 0) {
    wire::CensusEndT end;
    end.time = time;
    end.duration = duration;
    return end;
}

struct FedStream {
    FedStream() { feed(wire::HelloT{.java_version = "21"}); }

    template <class Object>
    void feed(const Object& object) {
        decoder.feed(Message::pack(object));
    }
    template <class Object>
    void expectRefusal(const Object& object, const std::string& reason) {
        EXPECT_THAT([&] { feed(object); },
                    testing::ThrowsMessage<protocol::Malformed>(testing::HasSubstr(reason)));
    }
    /// Two censuses, an hour apart, so that whatever waits counts as stuck.
    void endAndExamine(std::vector<wire::Carrier> carriers = {}) {
        wire::CensusEndT end = censusEndAt(1);
        end.carriers = std::move(carriers);
        feed(end);
        end.time = 3'600'000'000'000;
        end.tick = 360'000;
        feed(end);
        examine(history);
    }

    History history;
    StreamDecoder decoder{SourceKind::Attached, 0,
                          [this](SnapshotPtr snapshot) { history.add(std::move(snapshot)); }};
};

wire::Thread threadRow(ThreadId id, std::uint32_t slot, std::uint32_t stack = 0,
                       std::uint32_t waitsAndBelongs = 0) {
    return {id,
            slot,
            stack,
            0,
            waitsAndBelongs,
            waitsAndBelongs,
            0,
            0,
            wire::Kind::Virtual,
            wire::Activity::Blocked,
            wire::StackExtent::Whole,
            false};
}

wire::SymbolsT oneText(std::uint32_t bytes) {
    return {.text_bytes = std::vector<std::uint8_t>(bytes, 'x'), .text_lengths = {bytes}};
}

wire::SymbolsT oneStack(std::uint32_t depth) {
    return {.frames = {{0, 0, 0, 1}},
            .stack_frames = std::vector<std::uint32_t>(depth),
            .stack_lengths = {depth}};
}

TEST(StreamLimits, TheHighestSlotsCostNoMoreThanTheLowest) {
    runCapped(64, [] {
        constexpr std::uint32_t highest = Store::maxThreads - 1;
        FedStream stream;
        stream.feed(
            wire::ThreadsT{.changed = {threadRow(7, highest, 0, highest)}, .ended = {highest - 1}});
        stream.endAndExamine();
        EXPECT_EQ(stream.history.latest()->count(ThreadKind::Virtual), 1);
        stream.expectRefusal(wire::ThreadsT{.ended = {highest + 1}}, "20,000,000");
    });
}

TEST(StreamLimits, TheDeepestStackIsAnalysedAndADeeperOneRefused) {
    runCapped(256, [] {
        FedStream stream;
        stream.feed(oneStack(stream_limits::stackDepth));
        stream.feed(wire::ThreadsT{.changed = {threadRow(7, 1, 1)}});
        stream.endAndExamine();
        stream.expectRefusal(oneStack(stream_limits::stackDepth + 1), "100,000 frames");
    });
}

TEST(StreamLimits, FramesCannotMultiplyALongName) {
    runCapped(64, [] {
        wire::SymbolsT symbols = oneText(stream_limits::textBytes);
        for (std::int32_t line = 0; line < 10'000; ++line) {
            symbols.frames.emplace_back(1, 1, 1, line);
        }
        FedStream().expectRefusal(symbols, "on average");
        FedStream().expectRefusal(oneText(stream_limits::textBytes + 1), "more than 1 MB");
    });
}

TEST(StreamLimits, NamesDoNotPileUpWithoutEnd) {
    runCapped(2048, [] {
        FedStream stream;
        const Message text = Message::pack(oneText(stream_limits::textBytes));
        for (std::size_t i = 1; i < stream_limits::allTextBytes / stream_limits::textBytes; ++i) {
            stream.decoder.feed(text);
        }
        stream.expectRefusal(oneText(stream_limits::textBytes), "1 GB");
    });
}

TEST(StreamLimits, FiguresNeverOverflow) {
    FedStream().expectRefusal(censusEndAt(INT64_MAX), "a time");
    FedStream().expectRefusal(censusEndAt(1, INT64_MIN), "a time");
    EXPECT_EQ(formatCount(INT64_MIN), "-9,223,372,036,854,775,808");
}

TEST(StreamLimits, TablesCannotMultiplyAVectorBySharingIt) {
    runCapped(64, [] {
        flatbuffers::FlatBufferBuilder builder;
        const auto queue = builder.CreateVector(std::vector<std::int64_t>(50'000, 1));
        std::vector<flatbuffers::Offset<wire::Resource>> rows;
        for (std::uint32_t slot = 1; slot < 20'000; ++slot) {
            wire::ResourceBuilder row(builder);
            row.add_slot(slot);
            row.add_queue(queue);
            rows.push_back(row.Finish());
        }
        const auto message = Message::finish(builder, wire::CreateResourcesDirect(builder, &rows));
        EXPECT_THROW(FedStream().decoder.feed(message), protocol::Malformed);
    });
}

TEST(StreamLimits, AVectorMustBeAligned) {
    int refused = 0;
    for (const std::size_t words : {2, 3}) {
        // One wide element, in a vector that was laid out for narrow ones.
        flatbuffers::FlatBufferBuilder builder;
        builder.StartVector(words, sizeof(std::uint32_t));
        builder.Pad(words * sizeof(std::uint32_t));
        const auto queue = builder.EndVector(1);
        wire::ResourceBuilder row(builder);
        row.add_queue(queue);
        row.add_owner(1);
        try {
            Message::finish(builder, row.Finish()).as<wire::Resource>();
        } catch (const protocol::Malformed&) {
            ++refused;
        }
    }
    EXPECT_EQ(refused, 1);
}

/// Work that is quadratic in any of these, or recursion along them, would not keep to the caps.
TEST(StreamLimits, LongChainsOfLocksScopesAndCarriersAreAnalysed) {
    runCapped(1024, [] {
        constexpr std::uint32_t count = 50'000;
        wire::ThreadsT threads;
        wire::ContainersT containers;
        wire::ResourcesT resources;
        std::vector<wire::Carrier> carriers;
        for (std::uint32_t i = 1; i <= count; ++i) {
            threads.changed.push_back(threadRow(i, i, 0, i));
            containers.changed.emplace_back(i, i, 0, i - 1);
            resources.changed.push_back(std::make_unique<wire::ResourceT>(
                wire::ResourceT{.slot = i,
                                .kind = wire::ResourceKind::Monitor,
                                .ownership = wire::Ownership::Held,
                                .owner = i % count + 1}));
            carriers.emplace_back(count + i, i, 0, 0, 0, 0, wire::PinReason::Monitor);
        }
        FedStream stream;
        stream.feed(threads);
        stream.feed(containers);
        stream.feed(resources);
        stream.endAndExamine(carriers);
    });
}

} // namespace
} // namespace loomglass::fuzz
