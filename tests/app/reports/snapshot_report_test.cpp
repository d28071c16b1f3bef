#include "app/reports/json_writer.h"
#include "app/reports/snapshot_report.h"
#include "app/reports/terminal_text.h"
#include "tests/support/snapshot_builder.h"

#include <boost/json/parse.hpp>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace loomglass::test {
namespace {

TEST(TerminalText, EscapesWhatWouldSteerATerminal) {
    EXPECT_EQ(terminalText("a\x1b[2J\n\u009b\u202e\u202cé\xff\xe2\x82"),
              "a\\u001b[2J\\n\\u009b\\u202e\\u202cé\ufffd\ufffd\ufffd");
    EXPECT_EQ(terminalLines("a\n\tb\r"), "a\n\tb\\u000d");
}

TEST(JsonWriter, NestsAndKeepsValues) {
    std::ostringstream out;
    JsonWriter json(out);
    json.object([&] {
        json.array("a", [&] {
            json.object([] {});
            json.value(std::nan(""));
            json.value(0.1);
        });
        json.field("q\"", "\\\n😀");
        json.field("n", INT64_MIN);
        json.field("t", true);
    });
    EXPECT_EQ(out.str(), R"({"a":[{},null,0.1],"q\"":"\\\n😀","n":-9223372036854775808,"t":true})"
                         "\n");
}

TEST(JsonWriter, AnyBytesGiveValidJson) {
    std::mt19937 random(1);
    for (int round = 0; round < 5000; ++round) {
        std::string text(random() % 12, '\0');
        std::ranges::generate(text, [&] { return static_cast<char>(random()); });
        ASSERT_NO_THROW(boost::json::parse(JsonWriter::quote(text))) << terminalText(text);
    }
}

class SnapshotReporting : public testing::Test {
protected:
    SnapshotReporting() {
        builder.add("a", ThreadState::Lock, "Pool.take:12 Shop.run:40");
        builder.add("b\x1b", ThreadState::Lock, "Pool.take:12 Shop.run:40", {.stackCut = true});
        const ThreadId busy = builder.add("c", ThreadState::Running, "Shop.sum:7");
        builder.store().draft().carriers.push_back({.id = 99, .mounted = busy});
        builder.store().draft().census.unlisted = 5;
    }

    std::string written(void (SnapshotReport::*write)(std::ostream&) const,
                        const SnapshotReportOptions& options) const {
        std::ostringstream out;
        (SnapshotReport(*builder.publish(), options).*write)(out);
        return out.str();
    }

    SnapshotBuilder builder;
};

TEST_F(SnapshotReporting, JsonThreadsPointIntoTheGroupsThatAreGiven) {
    const auto all = boost::json::parse(written(&SnapshotReport::writeJson, {.threads = true}));
    EXPECT_EQ(all.at_pointer("/groups/0/frames/0"), "Pool.take(Pool.java:12)");
    EXPECT_EQ(all.at_pointer("/groups/0/cut"), 1);
    EXPECT_EQ(all.at_pointer("/threads/1/name"), "b\x1b");
    EXPECT_EQ(all.at_pointer("/threads/1/carrier"), nullptr);
    EXPECT_EQ(all.at_pointer("/threads/2/carrier"), 99);
    EXPECT_EQ(all.at_pointer("/threads/2/group"), 1);
    EXPECT_EQ(all.at("caveats").as_array().size(), 2);

    const auto top =
        boost::json::parse(written(&SnapshotReport::writeJson, {.top = 1, .threads = true}));
    EXPECT_EQ(top.at_pointer("/counts/virtual"), 3);
    EXPECT_EQ(top.at("groups").as_array().size(), 1);
    EXPECT_EQ(top.at("threads").as_array().size(), 2);
}

TEST_F(SnapshotReporting, TextSaysWhatIsLeftOut) {
    EXPECT_THAT(written(&SnapshotReport::writeText, {.top = 1, .threads = true}),
                testing::EndsWith(R"(3 threads in 2 groups: 3 virtual
Virtual threads by state: 1 running, 2 lock

2 virtual threads [lock]
    at Pool.take(Pool.java:12)
    at Shop.run(Shop.java:40)
    ... the outer frames are cut
  #1 "a"
  #2 "b\u001b"

... and 1 more thread in 1 group
)"));
    EXPECT_THAT(written(&SnapshotReport::writeText, {Filter("name:nobody")}),
                testing::EndsWith("0 threads after the filter\n"));
}

} // namespace
} // namespace loomglass::test
