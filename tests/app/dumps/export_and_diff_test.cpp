#include "tests/app/dumps/dump_fixtures.h"
#include "tests/support/target_jvm.h"

#include <boost/json/serialize.hpp>
#include <gmock/gmock.h>

#include <sstream>

namespace loomglass::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string exported(const std::string& format, Arguments arguments) {
    arguments.insert(arguments.begin(), {"export", "--format", format, "-o", "-"});
    const Outcome outcome = runCli(arguments);
    EXPECT_EQ(outcome.exitCode, 0) << outcome.err;
    return outcome.out;
}

TEST(Export, JdkJsonReadsBackAsTheSameThreads) {
    for (const std::string name : {"jdk21.json", "jdk21.txt", "jdk25.json", "jdk25.txt"}) {
        SCOPED_TRACE(name);
        const SnapshotPtr original = openDumps({name});
        const SnapshotPtr copy =
            openTextSession(exported("jdk-json", {dumpPath(name)}), {})->latest();
        EXPECT_EQ(describeThreads(*copy), describeThreads(*original));
        EXPECT_EQ(copy->time, original->time);
        EXPECT_EQ(copy->resources[threadNamed(*copy, "auditor").waitsOn].owner,
                  original->resources[threadNamed(*original, "auditor").waitsOn].owner);
    }
}

TEST(Export, FoldedStacksCountEveryThreadOnce) {
    const std::string folded = exported("folded", {dumpPath("jdk25.json")});
    std::istringstream lines(folded);
    std::size_t threads = 0;
    for (std::string line; std::getline(lines, line);) {
        threads += std::stoul(line.substr(line.rfind(' ')));
    }
    EXPECT_EQ(threads, openDumps({"jdk25.json"})->threads.size());
    EXPECT_EQ(exported("folded", {dumpPath("jdk25.json"), "--filter", "name:auditor"}),
              "java.lang.VirtualThread.run;DumpSubject.lambda$start$0;DumpSubject.book 1\n");
}

TEST(Export, ATraceHasCountersAndTheSpansOfMountedThreads) {
    const boost::json::value trace =
        Outcome{.out = exported("perfetto", {dumpPath("jdk25.json"), dumpPath("jdk25-later.json")})}
            .json();
    std::vector<std::int64_t> sleepers;
    std::vector<std::int64_t> times;
    std::int64_t pinnedFor = 0;
    for (const auto& event : trace.at("traceEvents").as_array()) {
        if (event.at("ph") == "C") {
            sleepers.push_back(event.at("args").at("sleep").as_int64());
            times.push_back(event.at("ts").as_int64());
        } else if (event.at("ph") == "X" && event.at("name").as_string().starts_with("pinned")) {
            pinnedFor += event.at("dur").as_int64();
        }
    }
    ASSERT_THAT(sleepers, testing::ElementsAre(3, 5));
    EXPECT_EQ(pinnedFor, times[1] - times[0]);
}

TEST(Export, TheReportHasTheFindingsAndKeepsNamesAsText) {
    const std::string html = exported("html", {dumpPath("jdk25.json")});
    EXPECT_THAT(html, HasSubstr("&lt;b&gt;&quot;caf\u00e9&quot;&lt;/b&gt;"));
    EXPECT_THAT(html, Not(HasSubstr("<b>\"caf")));
    EXPECT_THAT(html, HasSubstr("default-src 'none'"));
    EXPECT_THAT(html, HasSubstr("the initialiser of DumpSubject$Catalogue"));
}

TEST(Export, FilesArePrivateAndReplacedOnlyWithConsent) {
    namespace fs = std::filesystem;
    const ScratchDirectory scratch;
    const std::string path = scratch.write("stacks", "precious");
    const auto exportTo = [](const std::string& target, const std::string& file, Arguments more) {
        more.insert(more.begin(), {"export", target, "--format", "folded", "-o", file});
        return runCli(more).exitCode;
    };
    EXPECT_EQ(exportTo(dumpPath("jdk25.json"), path, {}), 2);
    EXPECT_EQ(exportTo(scratch / "missing", path, {"--force"}), 2);
    EXPECT_EQ(exportTo(scratch / "missing", scratch / "new", {}), 2);
    EXPECT_EQ(contentOf(path), "precious");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
    EXPECT_EQ(exportTo(dumpPath("jdk25.json"), "/dev/full", {}), 2);

    for (const std::string& file : {path, scratch / "new"}) {
        EXPECT_EQ(exportTo(dumpPath("jdk25.json"), file, {"--force"}), 0);
        EXPECT_THAT(contentOf(file), HasSubstr("DumpSubject.book"));
        EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    }
}

using LiveExport = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(LiveExport);

TEST_P(LiveExport, AgreesWithTheJdksOwnDumpInADiff) {
    const ScratchDirectory scratch;
    const TargetJvm jvm(jdk(), "Idle");
    const std::string ours = scratch.write("ours", exported("jdk-json", {jvm.target()}));
    jvm.jcmd({"Thread.dump_to_file", "-format=json", scratch / "theirs"});
    for (const std::string& later : {scratch / "theirs", jvm.target()}) {
        const auto diff = runCliJson({"diff", ours, later, "--filter", "name:Finalizer"});
        EXPECT_THAT(diff.at("groups").as_array(), testing::IsEmpty());
        EXPECT_EQ(diff.at("unmoved").at(0).at("state"), "wait");
    }
}

TEST(DiffCommand, ComparesTwoFilesOrTheEndsOfOne) {
    const Arguments filter{"--filter", "frame:doze"};
    const auto diff = runCliJson(
        {"diff", dumpPath("jdk25.json"), dumpPath("jdk25-later.json"), filter[0], filter[1]});
    ASSERT_EQ(diff.at("groups").as_array().size(), 1U);
    const auto& grown = diff.at("groups").at(0);
    EXPECT_EQ(grown.at("change"), "grew");
    EXPECT_EQ(grown.at("before"), 1);
    EXPECT_EQ(grown.at("after"), 3);
    EXPECT_EQ(diff.at("unmoved").as_array().size(), 4U);

    const ProcessOptions piped{.input = dumpText("jdk25.json") + dumpText("jdk25-later.json")};
    EXPECT_EQ(runCliJson({"diff", "-", filter[0], filter[1]}, piped), diff);
    EXPECT_THAT(runCli({"diff", "-"}, piped).out, HasSubstr("+2 grew: 1 to 3 threads [sleep]"));
    EXPECT_THAT(runCli({"diff", dumpPath("jdk25.json")}).err, HasSubstr("only one moment"));
}

} // namespace
} // namespace loomglass::test
