#include "models/analysis/heap_rollup.h"
#include "tests/agent/heap/heap_target.h"

#include <gmock/gmock.h>

#include <map>
#include <sstream>

namespace loomglass::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

const std::string itemClass = "HeapSubject$Item";
const std::string moteClass = "HeapSubject$Mote";
const std::string twinClass = "HeapSubject$Twin";
/// On the shelf, in parked threads, in their ThreadLocals, and in the platform thread.
constexpr int itemCount = 1000 + 20 * 3 + 20 + 7;

auto failsWith(const std::string& words) {
    return ThrowsMessage<std::runtime_error>(HasSubstr(words));
}

ClassCount rowOf(const HeapCount& count, const std::string& name) {
    const auto row = std::ranges::find(count.classes, name, &ClassCount::name);
    return row != count.classes.end() ? *row : ClassCount();
}

/// The objects and bytes of a class, as the JDK's own tool has them.
std::pair<std::int64_t, std::int64_t> jcmdRow(const std::string& histogram,
                                              const std::string& name) {
    const std::size_t end = histogram.find(' ' + name + '\n');
    std::pair<std::int64_t, std::int64_t> row;
    if (end != std::string::npos) {
        std::istringstream(histogram.substr(histogram.rfind(':', end) + 1)) >> row.first >>
            row.second;
    }
    return row;
}

ThreadId threadNamed(const Snapshot& snapshot, std::string_view name) {
    ThreadId id = 0;
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) {
        id = snapshot.nameOf(thread) == name ? thread.id : id;
    });
    return id;
}

std::map<std::string, std::int64_t> rootCounts(const Holders& holders) {
    std::map<std::string, std::int64_t> counts;
    for (const RootHolder& root : allRoots(holders)) {
        counts[describeRoot(root.kind, root.name)] = root.count;
    }
    return counts;
}

using HeapUnderCollector = testing::TestWithParam<std::tuple<int, std::string>>;
INSTANTIATE_TEST_SUITE_P(Jdk, HeapUnderCollector,
                         testing::Combine(testing::Values(21, 25),
                                          testing::Values("G1", "Parallel", "Serial", "Z",
                                                          "Shenandoah")),
                         [](const auto& each) {
                             return std::get<1>(each.param) +
                                    std::to_string(std::get<0>(each.param));
                         });

TEST_P(HeapUnderCollector, CountsTagsAndFindsHolders) {
    const auto& [jdk, collector] = GetParam();
    TargetJvm jvm(jdk, "HeapSubject", {{"-XX:+Use" + collector + "GC", "-Xcheck:jni"}});
    const HeapClient heap(jvm);
    obey(jvm, "motes 500");

    const ClassCount items = rowOf(heap->count({.reachable = true}, {}), itemClass);
    EXPECT_EQ(items.count, itemCount);
    EXPECT_THAT(jcmdRow(jvm.jcmd({"GC.class_histogram"}), itemClass), Pair(itemCount, items.bytes));
    const ClassCount walked = rowOf(heap->count({.nameLoaders = true}, {}), itemClass);
    EXPECT_THAT(std::pair(walked.count, walked.bytes), Pair(itemCount, items.bytes));

    const Holders holders = heap->findHolders({itemClass}, {}).holders;
    EXPECT_EQ(holders.classes.at(0).bytes, items.bytes);
    EXPECT_THAT(rootCounts(holders),
                UnorderedElementsAre(Pair("static field: HeapSubject.SHELF", 1000),
                                     Pair("stacks", 67),
                                     Pair("ThreadLocal: HeapSubject.CURRENT", 20)));

    EXPECT_EQ(heap->tagInstances("motes", {moteClass}, {}).tagged, 500);
    obey(jvm, "drop 200");
    obey(jvm, "gc");
    EXPECT_EQ(heap->tagSets({}).at(0).freed(), 200);
    EXPECT_THAT(jvm.out(), testing::Not(HasSubstr("WARNING in native")));
}

using Heap = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Heap);

TEST_P(Heap, AgreesWithAllFiveWaysOfJvmti) {
    TargetJvm jvm(jdk(), "HeapSubject");
    const std::string count =
        std::to_string(rowOf(HeapClient(jvm)->count({}, {}), itemClass).count) + ' ';
    EXPECT_EQ(askOracle(jvm, "count", itemClass), count + count + count + count + count);
}

TEST_P(Heap, TellsGarbageChangesAndLoadersApart) {
    TargetJvm jvm(jdk(), "HeapSubject", {{"-Xmn64m"}});
    const HeapClient heap(jvm);
    obey(jvm, "motes 300");
    const HeapCount first = heap->count({}, {});
    EXPECT_EQ(rowOf(first, moteClass).countChange, std::nullopt);
    obey(jvm, "motes 100");
    EXPECT_EQ(rowOf(heap->count({}, {}), moteClass).countChange, 100);
    EXPECT_EQ(rowOf(heap->count({.reachable = true}, {}), moteClass).count, 100);
    obey(jvm, "drop 100");
    EXPECT_EQ(rowOf(heap->count({.reachable = true}, {}), moteClass).countChange, -100);

    const auto twinsIn = [](const HeapCount& count) {
        std::vector<std::pair<std::string, std::int64_t>> twins;
        for (const ClassCount& row : count.classes) {
            if (row.name == twinClass) {
                twins.emplace_back(row.loader.substr(0, row.loader.find('@')), row.count);
            }
        }
        return twins;
    };
    EXPECT_THAT(twinsIn(first), ElementsAre(Pair("", 22), Pair("", 11)));
    const HeapCount twins = heap->count({.className = twinClass}, {});
    EXPECT_THAT(twinsIn(twins), ElementsAre(Pair("loader22", 22), Pair("loader11", 11)));
    EXPECT_EQ(heap->tagInstances("one", {twinClass, twins.classes.at(1).id}, {}).tagged, 11);
    EXPECT_EQ(heap->tagInstances("both", {twinClass}, {}).tagged, 33);
    heap->removeTagSet("both", {});
    EXPECT_THAT(twinsIn(heap->count({.scope = HeapScope::Untagged}, {})),
                ElementsAre(Pair("loader22", 22)));
    const HeapCount tagged = heap->count({.scope = HeapScope::Tagged}, {});
    EXPECT_THAT(twinsIn(tagged), ElementsAre(Pair("loader11", 11)));
    EXPECT_EQ(tagged.pause.length, Duration::zero());

    // A new client gets the last counts with its first census.
    EXPECT_EQ(rowOf(*refresh(jvm.attach())->heap->count(HeapScope::All, true), itemClass).count,
              itemCount);
}

TEST_P(Heap, NamesTheThreadFrameAndSlotOfEveryKindOfThread) {
    TargetJvm jvm(jdk(), "HeapSubject");
    obey(jvm, "mount");
    const auto [snapshot, holders, memory] = HeapClient(jvm)->findHolders({itemClass}, {});

    std::vector<std::string> lines;
    for (const SlotHolding& holding : holdingsByGroup(holders, *snapshot)) {
        const std::string& frame = holders.frames[holding.frame];
        lines.push_back(std::to_string(holding.threads.size()) + " hold " +
                        std::to_string(holding.total.count) + " in " +
                        frame.substr(0, frame.find('(')) + ", " + describeSlot(holding.slot));
    }
    EXPECT_THAT(lines, ElementsAre("20 hold 60 in HeapSubject.holdParked, slot 1",
                                   "1 hold 7 in HeapSubject.holdParked, slot 1",
                                   "1 hold 5 in HeapSubject.holdMounted, slot 1"));
    EXPECT_EQ(holdingsByThread(holders).size(), 22);

    const ThreadBytes parked = *memory.find(threadNamed(*snapshot, "parked-3"));
    EXPECT_EQ(parked.held, 3 + 1);
    EXPECT_GT(parked.chunkBytes, 0);
    // An Item and its array of four longs.
    EXPECT_EQ(parked.localBytes, 16 + 48);
    EXPECT_EQ(memory.find(threadNamed(*snapshot, "mounted"))->held, 5);
    EXPECT_EQ(memory.find(threadNamed(*snapshot, "platform"))->chunkBytes, 0);
}

TEST_P(Heap, TagsWhatThreadsReachAndNoMore) {
    TargetJvm jvm(jdk(), "HeapSubject");
    obey(jvm, "buffers 2000");
    obey(jvm, "mount");
    const HeapClient heap(jvm);
    const SnapshotPtr snapshot = refresh(heap.session);
    const auto itemsReachedBy = [&](const std::vector<ThreadId>& threads) {
        const TagSet set = heap->tagThreads("reach", threads, {});
        const std::int64_t items =
            rowOf(heap->count({.scope = HeapScope::Tagged}, {}), itemClass).count;
        heap->removeTagSet("reach", {});
        // Each Item has an array. The 2,000 other threads are not reached.
        EXPECT_LT(set.tagged, 2 * items + 200);
        return items;
    };
    EXPECT_EQ(itemsReachedBy({threadNamed(*snapshot, "mounted")}), 5);
    EXPECT_EQ(itemsReachedBy({threadNamed(*snapshot, "platform")}), 1000 + 7);
    EXPECT_EQ(
        itemsReachedBy({threadNamed(*snapshot, "parked-1"), threadNamed(*snapshot, "parked-2")}),
        1000 + 2 * 4);
    EXPECT_EQ(itemsReachedBy({heap->findHolders({}, {}).memory.locals.at(0).threads.at(0)}), 0);
}

TEST_P(Heap, TagsALocalAndOpensItByItsTag) {
    const TargetJvm jvm(jdk(), "HeapSubject");
    const HeapClient heap(jvm);
    LocalsPort& locals = *heap.session->port<LocalsPort>();
    Variable mine;
    for (const FrameLocals& frame :
         locals.read(threadNamed(*refresh(heap.session), "parked-0"), {}, {}).frames) {
        mine = frame.method == "holdParked" ? frame.variables.at(1) : mine;
    }
    ASSERT_EQ(mine.name, "mine");
    const TagSet one = heap->tagObject("one", mine.object, false, {});
    EXPECT_EQ(one.tagged, 1);
    EXPECT_EQ(one.pause.length, Duration::zero());
    // The list, its array, and three Items with an array each.
    EXPECT_EQ(heap->tagObject("deep", mine.object, true, {}).tagged, 8);
    EXPECT_EQ(heap->handleOf(heap->objectsOf("one", 0, 1, {}).at(0).number, {}), mine.object);
}

TEST_P(Heap, FindsAPathThroughStrongReferencesOnly) {
    TargetJvm jvm(jdk(), "HeapSubject", {{"-Xmn64m"}});
    const HeapClient heap(jvm);
    obey(jvm, "chain 2");
    heap->tagInstances("faint", {"HeapSubject$Faint"}, {});
    const std::uint64_t faint = heap->objectsOf("faint", 0, 10, {}).at(0).number;
    EXPECT_THAT(describePath(heap->findPath(faint, {})),
                ElementsAre("static field: HeapSubject.chain", "  -> HeapSubject$Link",
                            "  .next -> HeapSubject$Link", "  .next -> HeapSubject$Faint"));
    EXPECT_THAT(rootCounts(heap->findHolders({.set = "faint"}, {}).holders),
                ElementsAre(Pair("static field: HeapSubject.chain", 1)));

    obey(jvm, "unchain");
    EXPECT_THAT(heap->findPath(faint, {}).steps, testing::IsEmpty());
    EXPECT_THAT(rootCounts(heap->findHolders({.set = "faint"}, {}).holders), testing::IsEmpty());
    obey(jvm, "gc");
    EXPECT_THAT([&] { heap->findPath(faint, {}); }, failsWith("has been freed"));

    obey(jvm, "chain 500");
    heap->tagInstances("far", {"HeapSubject$Faint"}, {});
    const RootPath far = heap->findPath(heap->objectsOf("far", 0, 1, {}).at(0).number, {});
    EXPECT_EQ(far.steps.size() + far.steps.at(50).skipped, 501);
}

TEST_P(Heap, WalksAgainAndAgainWhileThreadsComeAndGo) {
    TargetJvm jvm(jdk(), "HeapSubject");
    obey(jvm, "churn");
    const HeapClient heap(jvm);
    for (int walk = 0; walk < 15; ++walk) {
        const auto roots = rootCounts(heap->findHolders({itemClass}, {}).holders);
        EXPECT_EQ(roots.at("static field: HeapSubject.SHELF"), 1000);
        EXPECT_GE(roots.at("stacks"), 67);
        heap->tagInstances("items", {itemClass}, {});
        heap->removeTagSet("items", {});
    }
}

TEST_P(Heap, NeverTakesACarrierForTheThreadThatSetsATimerOnIt) {
    const TargetJvm jvm(jdk(), "Restless", {{"-XX:+UseG1GC", "-Xmx64m"}});
    const HeapClient heap(jvm);
    for (int walk = 0; walk < 40; ++walk) {
        const auto [snapshot, holders, memory] = heap->findHolders({"java.lang.VirtualThread"}, {});
        for (const StackHolder& holder : holders.stacks) {
            if (std::ranges::count(snapshot->carriers, holder.thread, &Carrier::id) != 0) {
                ASSERT_THAT(holders.frames[holder.frame], testing::Not(HasSubstr("parkNanos")));
            }
        }
    }
}

TEST_P(Heap, DoesNotVisitAThreadThatIsBeingConstructed) {
    for (const char* maker : {"platform", "virtual"}) {
        TargetJvm jvm(jdk(), "SlowBirth", {.arguments = {maker}});
        const HeapClient heap(jvm);
        EXPECT_THAT([&] { heap->findHolders({"java.lang.String"}, {}); },
                    testing::ThrowsMessage<std::runtime_error>(HasSubstr("being constructed")));
        jvm.send("go on");
        jvm.waitFor("BORN");
        EXPECT_GT(heap->findHolders({"java.lang.String"}, {}).holders.classes.at(0).count, 0);
    }
}

TEST_P(Heap, CountsAMillionDeathsAndRefusesTooManyTags) {
    TargetJvm jvm(jdk(), "HeapSubject");
    obey(jvm, "motes 1000000");
    const std::int64_t bytes = HeapClient(jvm)->tagInstances("motes", {moteClass}, {}).bytes();

    // The set outlasts its client, and the stream counts down with no further command.
    const HeapClient heap(jvm);
    obey(jvm, "drop 750000");
    obey(jvm, "gc");
    EXPECT_TRUE(
        waitUntil([&] { return refresh(heap.session)->heap->sets->at(0).freed() == 750'000; }));
    const TagSet set = heap.session->latest()->heap->sets->at(0);
    EXPECT_EQ(set.bytes(), bytes / 4);
    EXPECT_EQ(set.samples.front().alive, 1'000'000);

    obey(jvm, "motes 2000001");
    EXPECT_THAT([&] { heap->tagInstances("more", {moteClass}, {}); }, failsWith("2,000,000"));
    EXPECT_EQ(heap->tagSets({}).size(), 1);
}

const Arguments escapeFlags{"-Xbatch", "-XX:-TieredCompilation", "-XX:CompileCommand=quiet",
                            "-XX:CompileCommand=dontinline,HeapEscape::pause",
                            "-XX:CompileCommand=dontinline,HeapEscape::pass"};

TEST_P(Heap, RevealsWhatEscapeAnalysisRemovedInPlatformThreads) {
    TargetJvm jvm(jdk(), "HeapEscape", {escapeFlags});
    ASSERT_THAT(jcmdRow(jvm.jcmd({"GC.class_histogram"}), "HeapEscape$Removed"), Pair(0, 0));

    const HeapClient heap(jvm);
    for (const std::string name : {"HeapEscape$Removed", "HeapEscape$Passed"}) {
        SCOPED_TRACE(name);
        EXPECT_EQ(heap->count({.className = name}, {}).classes.at(0).count, 1);
        EXPECT_EQ(heap->tagInstances(name, {name}, {}).tagged, 1);
        const TaggedObject object = heap->objectsOf(name, 0, 10, {}).at(0);
        EXPECT_EQ(object.className, name);
        const Variable fetched{.object = heap->handleOf(object.number, {})};
        EXPECT_EQ(heap.session->port<LocalsPort>()->children(fetched, 0, {}).variables.at(0).value,
                  name.ends_with("Removed") ? "10" : "20");
        EXPECT_EQ(heap->findPath(object.number, {}).kind, RootKind::Stack);
    }
    EXPECT_EQ(askOracle(jvm, "lock", "HeapEscape$Removed"), "owned ");
    EXPECT_EQ(heap->count({.className = "HeapEscape$RemovedInVirtual"}, {}).classes.at(0).count, 0);
    jvm.send("");
    EXPECT_EQ(jvm.waitFor("RESULTS "), "[11, 21, 31]");
}

TEST_P(Heap, CountsAVirtualThreadsObjectInFullMode) {
    const TargetJvm jvm(jdk(), "HeapEscape", {.flags = escapeFlags, .agent = Agent::Full});
    const CountRequest request{.className = "HeapEscape$RemovedInVirtual"};
    EXPECT_EQ(HeapClient(jvm)->count(request, {}).classes.at(0).count, 1);
}

TEST_P(Heap, CommandsPrintJsonAndRefuseWhatMakesNoSense) {
    TargetJvm jvm(jdk(), "HeapSubject");
    const auto held = runCliJson({"heap", jvm.target(), "--class", itemClass, "--holders"});
    EXPECT_EQ(held.at_pointer("/classes/0/count"), itemCount);
    EXPECT_EQ(held.at_pointer("/holders/0/count"), 7);
    EXPECT_EQ(held.at_pointer("/holders/0/slot"), 1);
    EXPECT_EQ(held.at_pointer("/roots/0/name"), "HeapSubject.SHELF");

    runCliJson({"tags", jvm.target(), "add", "items", "--class", itemClass});
    EXPECT_EQ(runCliJson({"tags", jvm.target()}).at_pointer("/sets/0/alive"), itemCount);
    EXPECT_EQ(runCliJson({"tags", jvm.target(), "list", "items"}).at("objects").as_array().size(),
              itemCount);
    runCliJson({"tags", jvm.target(), "add", "group", "--group", "parked-0"});
    EXPECT_EQ(runCliJson({"heap", jvm.target(), "--set", "group", "--threads"})
                  .at_pointer("/groups/0/count"),
              20);

    const auto errorOf = [&](Arguments arguments) {
        arguments.insert(arguments.begin() + 1, jvm.target());
        const Outcome outcome = runCli(arguments);
        EXPECT_EQ(outcome.exitCode, 2);
        return outcome.err;
    };
    EXPECT_THAT(errorOf({"heap", "--class", "Itme"}), HasSubstr("Did you mean " + itemClass));
    EXPECT_THAT(errorOf({"tags", "add", "items", "--class", "byte[]"}), HasSubstr("already"));
    EXPECT_THAT(errorOf({"tags", "remove", "other"}), HasSubstr("The sets are: items, group."));
    EXPECT_THAT(errorOf({"tags", "add", "gaps", "--class", "jdk.internal.vm.FillerObject"}),
                HasSubstr("no objects"));
    EXPECT_THAT(errorOf({"tags", "add", "bare"}), HasSubstr("--class"));
}

TEST_P(Heap, DiagnoseFindsThreadLocalBloatOnlyWhenAsked) {
    TargetJvm jvm(jdk(), "HeapSubject", {{"-Xmx512m"}});
    const auto findings = [&](const Arguments& options) {
        Arguments command{"diagnose", jvm.target(), "--seconds", "0.1"};
        command.insert(command.end(), options.begin(), options.end());
        return runCliJson(command).at("findings").as_array();
    };
    EXPECT_TRUE(findings({"--heap"}).empty());
    obey(jvm, "buffers 5000");
    const auto found = findings({"--heap"});
    EXPECT_TRUE(findings({}).empty());
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].at("kind"), "thread-local-bloat");
    EXPECT_EQ(found[0].at("threads").as_array().size(), 5000);
    EXPECT_EQ(found[0].at("summary"), "5,000 threads each keep a byte[] of about 66 kB in the "
                                      "ThreadLocal HeapSubject.BUFFER: 328 MB in all.");
}

} // namespace
} // namespace loomglass::test
