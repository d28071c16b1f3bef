#include "app/sources/dumps/dump_limits.h"
#include "app/sources/dumps/dump_source.h"
#include "models/analysis/filter.h"
#include "tests/fuzz/capped.h"
#include "tests/fuzz/examination.h"
#include "tests/support/process.h"

#include <gmock/gmock.h>
#include <zstd.h>

namespace loomglass::fuzz {
namespace {

std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    for (all.reserve(text.size() * count); count > 0; --count) {
        all += text;
    }
    return all;
}

/// Frames of zstd may be joined, so this is cheap however much it unpacks to.
std::string zstdFrameOf(const std::string& text) {
    std::string frame(ZSTD_compressBound(text.size()), '\0');
    frame.resize(ZSTD_compress(frame.data(), frame.size(), text.data(), text.size(), 1));
    return frame;
}

void expectDumpRefusal(const std::string& input, const std::string& reason) {
    EXPECT_THAT([&] { dumps::readDumpText(input, {}); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(reason)));
}

constexpr std::string_view plainThread = "#1 \"a\"\n A.b(A.java:1)\n";
constexpr std::string_view jsonOpening = R"({"threadDump": {"threadContainers": [{"threads": [)";

TEST(DumpLimits, ASmallFileCannotFillTheMemory) {
    runCapped(512, [] {
        const std::string bomb = repeated(zstdFrameOf(repeated(plainThread, 400'000)), 100);
        ASSERT_LT(bomb.size(), 100'000);
        expectDumpRefusal(bomb, "500 times its size");
    });
}

TEST(DumpLimits, EndlessLinesStringsNestingAndStacksCostLittle) {
    runCapped(64, [] {
        const auto endless = [](std::string_view opening, std::string_view piece, int frames) {
            return zstdFrameOf(std::string(opening)) +
                   repeated(zstdFrameOf(repeated(piece, 1'000'000 / piece.size())), frames);
        };
        expectDumpRefusal(endless("", "x", 200), "no thread dump");
        expectDumpRefusal(endless(std::string(jsonOpening) + '"', "x", 5000), "1.0 MB");
        expectDumpRefusal(endless(jsonOpening, "[", 5000), "nested more than 32");
        expectDumpRefusal(endless(plainThread, " A.b(A.java:1)\n", 5000), "100,000 frames");
        expectDumpRefusal(
            endless("", "7\n2027-01-02T10:00:00Z\n25\n#1 \"a\"\n A.b(A.java:1)\n", 5000),
            "4,096 dumps");
    });
}

TEST(DumpLimits, TheDeepestStackIsAnalysed) {
    runCapped(256, [] {
        const std::string dump =
            "#1 \"a\"\n" + repeated(" A.b(A.java:1)\n", dumps::limits::stackDepth);
        examine(dumps::readDumpText(dump, {}).history);
    });
}

TEST(DumpLimits, ManyDumpsCannotMultiplyOnePrint) {
    runCapped(768, [] {
        std::string text = "2027-01-02 10:00:00\nFull thread dump OpenJDK 64-Bit Server VM (25+36 "
                           "mixed mode):\n\n";
        for (int id = 1; id <= 50'000; ++id) {
            text += "\"t\" #" + std::to_string(id) +
                    " [9] prio=5 os_prio=0 cpu=1.00ms elapsed=1s tid=0x1 nid=9 runnable\n\tat "
                    "A.b(A.java:1)\n\n";
        }
        text += repeated("7\n2027-01-02T10:00:00Z\n25\n#1 \"a\"\n A.b(A.java:1)\n\n", 4000);
        const SnapshotPtr latest = dumps::readDumpText(text, {}).history.latest();
        EXPECT_EQ(latest->threads.size(), 1);
    });
}

TEST(DumpLimits, AFileThatIsTooLargeIsRefusedAtOnce) {
    runCapped(64, [] {
        const test::ScratchDirectory scratch;
        const std::string path = scratch.write("sparse.txt", plainThread);
        std::filesystem::resize_file(path, dumps::limits::fileBytes + 1);
        EXPECT_THAT([&] { dumps::readDumpFiles({path}, {}); },
                    testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("32 GB")));
    });
}

TEST(FilterLimits, AFilterHasAtMost100Words) {
    EXPECT_FALSE(Filter(repeated("a ", Filter::maxTerms)).empty());
    EXPECT_THROW(Filter(repeated("a ", Filter::maxTerms + 1)), std::invalid_argument);
}

} // namespace
} // namespace loomglass::fuzz
