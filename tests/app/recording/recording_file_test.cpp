#include "agent/protocol/recording_file.h"
#include "app/session/file_session.h"
#include "app/session/live_history.h"
#include "tests/support/made_up_stream.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <fstream>

namespace loomglass::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class RecordingFiles : public testing::Test {
protected:
    void record(int censuses, std::uint64_t limit = 0) {
        digests = MadeUpStream(2000, 100).record(path, censuses, limit);
    }

    SessionPtr openBytes(std::string_view bytes) const {
        return openFileSession({scratch.write("copy.lgr", bytes)}, {});
    }

    bool isTrue(const Snapshot& snapshot) const {
        return MadeUpStream::digestOf(snapshot) ==
               digests.at(MadeUpStream::censusAt(snapshot.time));
    }

    ScratchDirectory scratch;
    std::string path = scratch / "made-up.lgr";
    std::vector<std::uint64_t> digests;
};

TEST_F(RecordingFiles, GoToEveryMomentInAnyOrderWithTheSameIds) {
    record(120);
    const SessionPtr session = openFileSession({path}, {});
    EXPECT_THAT(session->warnings(), testing::IsEmpty());
    std::vector<Moment> moments = session->moments();
    ASSERT_EQ(moments.size(), 120U);
    std::ranges::shuffle(moments, std::minstd_rand());
    const Symbols& newest = session->latest()->symbols;
    for (const Moment& moment : moments) {
        const SnapshotPtr past = session->at(moment.time + std::chrono::milliseconds(499), {});
        ASSERT_EQ(past->time, moment.time);
        ASSERT_EQ(past->stateCounts, moment.states);
        ASSERT_TRUE(isTrue(*past));
        const StackId stack = past->threads[0].stack;
        ASSERT_EQ(*past->symbols.titleFrame(stack), *newest.titleFrame(stack));
    }
    EXPECT_EQ(session->at(WallTime(), {})->time, MadeUpStream::timeOf(0));
}

TEST_F(RecordingFiles, KeepTheNewestWithinTheirLimit) {
    constexpr std::uint64_t limit = 100'000;
    record(600, limit);
    EXPECT_LE(std::filesystem::file_size(path), limit);
    const SessionPtr session = openFileSession({path}, {});
    EXPECT_THAT(session->warnings(), testing::IsEmpty());
    const std::vector<Moment> moments = session->moments();
    EXPECT_EQ(moments.back().time, MadeUpStream::timeOf(599));
    EXPECT_EQ(moments.front().time, MadeUpStream::timeOf(600 - std::ssize(moments)));
    EXPECT_THAT(moments.size(), testing::AllOf(testing::Gt(40), testing::Lt(300)));
    for (const Moment& moment : moments) {
        ASSERT_TRUE(isTrue(*session->at(moment.time, {})));
    }
}

TEST_F(RecordingFiles, SayWhenTheLimitCannotHoldTwoKeyframes) {
    EXPECT_THAT([&] { record(600, 2000); },
                ThrowsMessage<std::runtime_error>(HasSubstr("limit is too small")));
}

/// Stops at each block as a crash would: with the header moved on, and the block half written.
TEST_F(RecordingFiles, CanBeReadWheneverTheirWriterDies) {
    protocol::RecordingFile file(protocol::createPrivateFile(path), 30'000);
    protocol::BlockPacker packer;
    MadeUpStream stream(1000, 200);
    protocol::MessageNumber number = 0;
    for (int census = 0; census < 90; ++census) {
        const bool keyframe = census % 4 == 0;
        protocol::BlockHeader header{.kind = keyframe ? protocol::BlockKind::Keyframe
                                                      : protocol::BlockKind::Continuation,
                                     .firstMessage = number};
        for (const protocol::Message& message : stream.census(keyframe)) {
            packer.add(message);
            ++number;
        }
        digests.push_back(stream.digest());
        header.size = packer.size();
        const std::span frame = packer.pack();
        const std::string before = contentOf(path);
        file.append(header, frame);
        file.keyframeIsWhole();

        std::string torn = contentOf(path);
        const std::size_t middle =
            torn.find(std::string(frame.begin(), frame.end())) + frame.size() / 2;
        torn = torn.substr(0, middle) + before.substr(std::min(middle, before.size()));
        if (census > 0) {
            const SessionPtr session = openBytes(torn);
            ASSERT_EQ(session->latest()->time, MadeUpStream::timeOf(census - 1));
            ASSERT_TRUE(isTrue(*session->latest()));
            ASSERT_THAT(session->warnings(), ElementsAre(HasSubstr("cut short")));
        }
    }
    EXPECT_GT(file.keyframes().front().sequence, 40U);
}

TEST_F(RecordingFiles, ShowNothingWrongWhereverTheyAreCutOrDamaged) {
    for (const std::uint64_t limit : {0, 60'000}) {
        std::filesystem::remove(path);
        record(limit != 0 ? 200 : 40, limit);
        const std::string whole = contentOf(path);
        const std::size_t count = openBytes(whole)->moments().size();
        int opened = 0;
        EXPECT_TRUE(rc::check([&](bool cut) {
            std::string bytes = whole;
            const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(16, bytes.size()));
            cut ? bytes.resize(at) : void(bytes[at] ^= *rc::gen::nonZero<char>());
            try {
                const SessionPtr session = openBytes(bytes);
                RC_ASSERT(session->moments().size() == count || !session->warnings().empty());
                RC_ASSERT(isTrue(*session->latest()) && isTrue(*session->at(WallTime(), {})));
                ++opened;
            } catch (const std::runtime_error& error) {
                RC_ASSERT(
                    testing::Value(error.what(), testing::ContainsRegex("first moment|header")));
            }
        }));
        EXPECT_GT(opened, 50);
    }
}

TEST_F(RecordingFiles, GiveAWarningAndExitCodeZeroWhenCutShort) {
    record(40);
    std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
    const Outcome outcome = runCli({"snapshot", path, "--json"});
    EXPECT_EQ(outcome.exitCode, 0);
    EXPECT_THAT(outcome.err, HasSubstr("cut short"));
    EXPECT_EQ(outcome.json().at("counts").at("virtual"), 2000);
}

TEST_F(RecordingFiles, AreRefusedInWords) {
    record(2);
    std::string bytes = contentOf(path);
    const auto refusal = [](const char* words) {
        return ThrowsMessage<std::runtime_error>(HasSubstr(words));
    };
    EXPECT_THAT([&] { openFileSession({path, path}, {}); }, refusal("only by itself"));
    EXPECT_THAT([&] { openTextSession(bytes, {}); }, refusal("a Loomglass recording"));
    bytes[offsetof(protocol::FileHeader, version)] = 2;
    EXPECT_THAT([&] { openBytes(bytes); }, refusal("format version 2"));
}

TEST_F(RecordingFiles, LetALiveSessionGoBackFurtherThanItsSnapshots) {
    LiveHistory history(SourceKind::Attached, 7);
    StreamDecoder decoder(SourceKind::Attached, 7,
                          [&](SnapshotPtr snapshot) { history.add(std::move(snapshot)); });
    // Each census changes every page of threads, so the 120 snapshots take 200 MB.
    MadeUpStream stream(40'000, 1000);
    std::vector<StackId> stacks;
    std::weak_ptr<const Snapshot> first;
    for (bool keyframe = true; digests.size() < 120;) {
        for (const protocol::Message& message : stream.census(std::exchange(keyframe, false))) {
            keyframe = history.keep(message) || keyframe;
            decoder.feed(message);
        }
        first = digests.empty() ? history.latest() : first;
        digests.push_back(stream.digest());
        stacks.push_back(history.latest()->threads[0].stack);
    }
    EXPECT_TRUE(first.expired());
    EXPECT_EQ(history.moments().size(), 120U);
    for (const int census : {60, 0, 1, 119, 37, 37, 36, 75}) {
        const SnapshotPtr past = history.at(MadeUpStream::timeOf(census), {});
        EXPECT_EQ(past->time, MadeUpStream::timeOf(census));
        EXPECT_TRUE(isTrue(*past));
        EXPECT_EQ(past->threads[0].stack, stacks[census]);
    }
}

} // namespace
} // namespace loomglass::test
