#include "app/sources/dumps/dump_limits.h"
#include "tests/app/dumps/dump_fixtures.h"
#include "tests/support/process.h"

#include <archive.h>
#include <archive_entry.h>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <QString>

#include <random>
#include <sstream>

namespace loomglass::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

const std::vector<std::string> everyDump{"jdk21.json", "jdk21.txt", "jdk21-print.txt",
                                         "jdk25.json", "jdk25.txt", "jdk25-print.txt"};

std::string statesIn(const Snapshot& snapshot, const std::vector<std::string>& names) {
    std::string states;
    for (const std::string& name : names) {
        states.append(states.empty() ? "" : " ").append(nameOf(threadNamed(snapshot, name).state));
    }
    return states;
}

const Resource& awaitedBy(const Snapshot& snapshot, std::string_view name) {
    return snapshot.resources[threadNamed(snapshot, name).waitsOn];
}

SnapshotPtr openPasted(std::string text) {
    return openTextSession(std::move(text), {})->latest();
}

std::string jsonDumpOf(std::string_view threads, std::string_view version = "27") {
    return fmt::format(R"({{"threadDump": {{"formatVersion": 2, "processId": 7,
        "time": "2027-01-02T10:00:00Z", "runtimeVersion": "{}", "threadContainers": [
        {{"container": "<root>", "threads": [{}], "threadCount": 5}}]}}}})",
                       version, threads);
}

std::string withLinePrefixes(const std::string& text, std::string_view pattern) {
    std::istringstream lines(text);
    std::string result;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        result += fmt::format(fmt::runtime(pattern), ++number) + line + '\n';
    }
    return result;
}

std::string packed(const std::vector<std::string>& files, int format, int filter) {
    std::string bytes(1 << 20, '\0');
    std::size_t used = 0;
    archive* writer = archive_write_new();
    archive_write_set_format(writer, format);
    archive_write_add_filter(writer, filter);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
    for (const std::string& content : files) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, std::to_string(content.size()).c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, std::ssize(content));
        archive_write_header(writer, entry);
        archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes.substr(0, used);
}

TEST(Dumps, FullDumpsGiveKindsAndStates) {
    for (const std::string name : {"jdk21.json", "jdk21.txt", "jdk25.json", "jdk25.txt"}) {
        SCOPED_TRACE(name);
        const SnapshotPtr snapshot = openDumps({name});
        const bool old = name.starts_with("jdk21");
        EXPECT_EQ(snapshot->target.javaFeature, old ? 21 : 25);
        EXPECT_EQ(statesIn(*snapshot, {"dozer", "payer", "platform-payer", "doorman", oddName,
                                       "initialiser", "browser"}),
                  "sleep lock lock io wait pinned unknown");
        EXPECT_EQ(statesIn(*snapshot, {"mail-waiter", "bookkeeper", "auditor"}),
                  old ? "pinned pinned unknown" : "wait sleep lock");
        EXPECT_EQ(threadNamed(*snapshot, "browser").kind, ThreadKind::Virtual);
        EXPECT_EQ(threadNamed(*snapshot, "Signal Dispatcher").kind, ThreadKind::Platform);
        EXPECT_EQ(threadNamed(*snapshot, "ForkJoinPool-1-worker-1").kind, ThreadKind::Carrier);
        EXPECT_EQ(snapshot->carriers.size(), snapshot->count(ThreadKind::Carrier));
        EXPECT_EQ(snapshot->carrierOf(threadNamed(*snapshot, "initialiser"))->pin,
                  PinReason::ClassInit);
    }
}

TEST(Dumps, AMonitorsOwnerIsNotWhoeverWaitsInIt) {
    for (const std::string name : {"jdk25.json", "jdk25.txt"}) {
        const SnapshotPtr snapshot = openDumps({name});
        EXPECT_EQ(awaitedBy(*snapshot, "auditor").owner, threadNamed(*snapshot, "bookkeeper").id);
        EXPECT_EQ(awaitedBy(*snapshot, "mail-waiter").owner, 0);
        EXPECT_EQ(awaitedBy(*snapshot, "payer").kind, ResourceKind::Lock);
        EXPECT_EQ(awaitedBy(*snapshot, "payer").ownership, Ownership::Unknown);
    }
}

TEST(Dumps, ExecutorsAreContainers) {
    const SnapshotPtr snapshot = openDumps({"jdk21.json"});
    const Container& executor = snapshot->containers[threadNamed(*snapshot, "").container];
    EXPECT_THAT(std::string(snapshot->texts[executor.name]), HasSubstr("ThreadPerTaskExecutor@"));
    EXPECT_EQ(threadNamed(*snapshot, "dozer").container, 0U);
}

TEST(Dumps, APrintHasTheFramesOfGetStackTraceAndSaysWhatItLacks) {
    for (const std::string jdk : {"jdk21", "jdk25"}) {
        const SnapshotPtr print = openDumps({jdk + "-print.txt"});
        const ThreadId id = threadNamed(*print, "platform-payer").id;
        EXPECT_EQ(describeThreads(*print)[id], describeThreads(*openDumps({jdk + ".json"}))[id]);
        EXPECT_EQ(awaitedBy(*print, "platform-payer").owner, threadNamed(*print, "main").id);
        EXPECT_THAT(print->target.limits, Contains(HasSubstr("not on a carrier")));
    }
}

TEST(Dumps, APrintOfTheSameMomentAddsCarriersOwnersAndClasses) {
    for (const std::string jdk : {"jdk21", "jdk25"}) {
        SCOPED_TRACE(jdk);
        // As if the JVM ran in another time zone than any reader does.
        std::string print = dumpText(jdk + "-print.txt");
        print[print.find(':', print.find('\n')) - 2] = '0';
        const SessionPtr session = openTextSession(print.append(dumpText(jdk + ".json")), {});
        ASSERT_EQ(session->moments().size(), 1U);
        const Snapshot& snapshot = *session->latest();
        const Thread& browser = threadNamed(snapshot, "browser");
        EXPECT_EQ(browser.state, ThreadState::Pinned);
        EXPECT_NE(snapshot.carrierOf(browser)->id, 0);
        EXPECT_EQ(snapshot.texts[awaitedBy(snapshot, "browser").label], "DumpSubject$Catalogue");
        EXPECT_EQ(awaitedBy(snapshot, "browser").owner, threadNamed(snapshot, "initialiser").id);
        EXPECT_EQ(awaitedBy(snapshot, jdk == "jdk25" ? "payer" : "platform-payer").owner,
                  threadNamed(snapshot, "main").id);
    }
}

TEST(Dumps, SeveralDumpsMakeAHistoryWithAges) {
    const SessionPtr session =
        openFileSession({dumpPath("jdk25-later.json"), dumpPath("jdk25.json")}, {});
    const std::vector<Moment> moments = session->moments();
    ASSERT_EQ(moments.size(), 2U);
    const Snapshot& last = *session->latest();
    const Duration gap = moments[1].time - moments[0].time;
    EXPECT_LT(abs(last.age(threadNamed(last, "dozer").since) - gap), tickLength);
    EXPECT_EQ(last.age(threadNamed(last, "late-1").firstSeen), Duration{});
    EXPECT_EQ(session->at(moments[0].time, {})->count(ThreadKind::Virtual) + 2,
              last.count(ThreadKind::Virtual));
}

TEST(Dumps, OtherProcessesAreLeftOutWithAWarning) {
    const SessionPtr session =
        openTextSession(dumpText("jdk21.txt") + "\uFEFF" + dumpText("jdk25.txt"), {});
    EXPECT_EQ(session->moments().size(), 1U);
    EXPECT_THAT(session->warnings(), ElementsAre(HasSubstr("another process")));
}

TEST(Dumps, LaterFormatsHaveNumbersAndLockOwners) {
    const SnapshotPtr snapshot = openPasted(jsonDumpOf(R"json(
        {"stack": [], "virtual": true, "state": "RUNNABLE", "name": "fresh", "tid": 30},
        {"tid": 31, "name": "woken", "virtual": true, "state": "RUNNABLE",
         "stack": ["java.base/java.lang.VirtualThread.park(VirtualThread.java:1)"]},
        {"tid": 32, "name": "next", "virtual": true, "state": "WAITING", "new": {"tid": 1},
         "parkBlocker": {"owner": 31, "object": "a.Lock@1f"}, "stack": ["app//a.B.c(B.java:2)"]})json"));
    EXPECT_EQ(statesIn(*snapshot, {"fresh", "woken", "next"}), "new queued wait");
    EXPECT_EQ(awaitedBy(*snapshot, "next").owner, 31);
    EXPECT_EQ(describeThreads(*snapshot)[32], "virtual wait next a.B.c(B.java:2) ");
    EXPECT_EQ(snapshot->census.unlisted, 2U);
    EXPECT_EQ(snapshot->target.pid, 7);
}

TEST(Dumps, AStackAtTheJdksDepthIsMarkedAsCut) {
    std::string frames =
        R"json("java.base/java.lang.VirtualThread.park(VirtualThread.java:1)")json";
    for (int depth = 1; depth < 1024; ++depth) {
        frames += R"json(, "A.down(A.java:1)")json";
    }
    const SnapshotPtr snapshot =
        openPasted(jsonDumpOf(R"({"tid": "9", "name": "deep", "stack": [)" + frames + "]}", "21"));
    EXPECT_TRUE(threadNamed(*snapshot, "deep").stackCut);
    EXPECT_EQ(threadNamed(*snapshot, "deep").kind, ThreadKind::Virtual);
}

TEST(Dumps, EveryWayOfSavingGivesTheSameThreads) {
    const std::string log = "10:00:01 WARN \"late\" order #12\n\tat a.B.c(B.java:1)\n";
    for (const std::string& name : everyDump) {
        const std::string text = dumpText(name);
        const std::string crlf = boost::replace_all_copy(text, "\n", "\r\n");
        const QString wide = QChar(QChar::ByteOrderMark) + QString::fromStdString(crlf);
        const std::map<std::string, std::string> variants{
            {"CRLF", crlf},
            {"BOM", "\xEF\xBB\xBF" + text},
            {"UTF-16", std::string(reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2)},
            {"in a log", fmt::format("{0}{1}{0}", log, text)},
            {"timestamps", withLinePrefixes(log + text, "2027-01-02T10:00:00.{}Z stdout F ")},
            {"syslog", withLinePrefixes(text + log, "Jan {:>3} 10:00:00 web-1 java[41]: ")},
            {"gzip", packed({text}, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP)},
            {"zstd", packed({text}, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD)},
            {"zip", packed({log, text}, ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE)}};
        const SnapshotPtr original = openDumps({name});
        for (const auto& [how, content] : variants) {
            SCOPED_TRACE(fmt::format("{}, {}", name, how));
            const SessionPtr session = openTextSession(content, {});
            EXPECT_EQ(describeThreads(*session->latest()), describeThreads(*original));
            EXPECT_EQ(session->latest()->time, original->time);
            EXPECT_EQ(session->latest()->target.pid, original->target.pid);
            EXPECT_THAT(session->warnings(), IsEmpty());
        }
    }
}

TEST(Dumps, ADumpCutShortGivesItsWholeThreadsAndAWarning) {
    for (const std::string& name : everyDump) {
        SCOPED_TRACE(name);
        const std::string text = dumpText(name);
        const std::string cut = text.substr(0, text.rfind("LockSupport.park") + 5);
        auto whole = describeThreads(*openDumps({name}));
        const SessionPtr session = openTextSession(cut, {});
        EXPECT_THAT(session->warnings(), ElementsAre(HasSubstr("cut short")));
        const ThreadId main = threadNamed(*session->latest(), "main").id;
        EXPECT_EQ(describeThreads(*session->latest())[main], whole[main]);
        EXPECT_EQ(openTextSession(fmt::format("{}\n{}", cut, text), {})->moments().size(), 2U);
    }
}

TEST(Dumps, DamageNeverDoesMoreThanThrow) {
    std::mt19937 random(7);
    int opened = 0;
    for (int round = 0; round < 600; ++round) {
        std::string text = dumpText(everyDump[round % everyDump.size()]);
        for (int edit = 0; edit < 8; ++edit) {
            const std::string piece = text.substr(random() % text.size(), random() % 60);
            text.replace(random() % text.size(), random() % 60, piece);
        }
        try {
            opened += describeThreads(*openPasted(text)).empty() ? 0 : 1;
        } catch (const std::runtime_error& refusal) {
            EXPECT_THAT(refusal.what(), HasSubstr("pasted text"));
        }
    }
    EXPECT_GT(opened, 400);
}

TEST(Dumps, RefusalsSayWhatTheInputIs) {
    std::string tooDeep = "#1 \"deep\"\n";
    for (std::size_t depth = 0; depth <= dumps::limits::stackDepth; ++depth) {
        tooDeep += " A.b(A.java:1)\n";
    }
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"", "an empty file"},
        {"JAVA PROFILE 1.0.2", "a heap dump"},
        {"4121:\nCreated /tmp/dump.json\n", "open the file that it names"},
        {R"({"name": "x"})", "JSON of another kind"},
        {"Oops\n\tat a.B.c(B.java:1)\n", "exception stack traces"},
        {packed({"hello"}, ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE), "an archive"},
        {tooDeep, "100,000 frames"},
        {jsonDumpOf(std::string(40, '[')), "nested more than 32"},
        {jsonDumpOf('"' + std::string(dumps::limits::textBytes + 1, 'x') + '"'), "1.0 MB"}};
    for (const auto& refusal : refusals) {
        EXPECT_THAT([&] { openPasted(refusal.first); },
                    ThrowsMessage<std::runtime_error>(HasSubstr(refusal.second)));
    }
}

TEST(Dumps, LargeFilesReportProgressAndCanBeCancelled) {
    const ScratchDirectory scratch;
    const std::string path = scratch.write(
        "log", std::string(3'000'000, 'x') + '\n' +
                   boost::replace_all_copy(dumpText("jdk25.json"), "\n", std::string(4000, ' ')));
    std::vector<double> shares;
    const SessionPtr session =
        openFileSession({path}, {{}, [&](double share) { shares.push_back(share); }});
    EXPECT_EQ(describeThreads(*session->latest()), describeThreads(*openDumps({"jdk25.json"})));
    EXPECT_GT(shares.size(), 10U);
    EXPECT_TRUE(std::ranges::is_sorted(shares));

    std::stop_source stop;
    EXPECT_THROW(openFileSession({path}, {stop.get_token(), [&](double) { stop.request_stop(); }}),
                 Cancelled);
}

} // namespace
} // namespace loomglass::test
