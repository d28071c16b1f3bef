#include "models/ports/stops.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

#include <fstream>

namespace loomglass::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::Pair;
using testing::StartsWith;
using Shown = std::map<std::string, std::string>;

const Shown primitiveLocals{{"yes", "true"},   {"tiny", "-7"},         {"letter", "'Ж'"},
                            {"small", "-300"}, {"answer", "42"},       {"zero", "0"},
                            {"ratio", "1.5"},  {"big", "-9000000000"}, {"precise", "2.5E-9"}};
const Shown referenceLocals{{"text", R"("日本語 \"😀\"\n")"},
                            {"colour", "GREEN"},
                            {"boxed", "77"},
                            {"nothing", "null"},
                            {"numbers", "{1, 2, 3}"},
                            {"order", R"({id=7, tenant="acme"})"}};

Shown shown(const std::vector<Variable>& variables) {
    Shown texts;
    for (const Variable& each : variables) {
        texts[each.name] = !each.unavailable.empty() ? "<" + each.unavailable + ">"
                           : each.summary.empty()    ? each.value
                                                     : each.summary;
    }
    return texts;
}

auto refusedWith(const std::string& words) {
    return testing::ThrowsMessage<std::runtime_error>(HasSubstr(words));
}

/// A scene of `LocalsSubject`, and a session with it.
struct Scene {
    Scene(int jdk, Arguments arguments, Agent agent = Agent::None, Arguments flags = {},
          const std::string& mainClass = "LocalsSubject")
        : jvm(jdk, mainClass,
              {withCommonFlags(std::move(flags), mainClass), std::move(arguments), agent}) {}

    static Arguments withCommonFlags(Arguments flags, const std::string& mainClass) {
        flags.insert(flags.begin(), "-Djdk.virtualThreadScheduler.parallelism=3");
        if (!mainClass.ends_with(".java")) {
            flags.emplace_back("--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED");
        }
        return flags;
    }

    LocalsPort& locals() const { return *session->port<LocalsPort>(); }
    StopsPort& stops() const { return *session->port<StopsPort>(); }

    ThreadId id(const std::string& name) const {
        const SnapshotPtr snapshot = refresh(session);
        return threadNamed(*snapshot, name).id;
    }
    FrameLocals frame(ThreadId thread, const std::string& method) const {
        for (FrameLocals& each : locals().read(thread, std::nullopt, {}).frames) {
            if (each.method == method) {
                return each;
            }
        }
        throw std::runtime_error("no frame of " + method);
    }
    Shown values(const std::string& thread, const std::string& method) const {
        return shown(frame(id(thread), method).variables);
    }
    std::vector<Variable> allChildren(const Variable& parent) const {
        std::vector<Variable> all;
        std::uint32_t next = 0;
        do {
            const VariablePage page = locals().children(parent, next, {});
            all.insert(all.end(), page.variables.begin(), page.variables.end());
            next = page.next;
        } while (next != 0);
        return all;
    }
    HeldThread awaitStop(const std::string& reason) const {
        HeldThread found;
        EXPECT_TRUE(waitUntil([&] {
            for (const HeldThread& each : stops().state({}).held) {
                found = !each.stepping && each.reason.starts_with(reason) ? each : found;
            }
            return found.thread != 0;
        }));
        return found;
    }

    TargetJvm jvm;
    SessionPtr session = jvm.attach();
};

Variable variableNamed(const std::vector<Variable>& variables, const std::string& name) {
    return variables.at(std::ranges::find(variables, name, &Variable::name) - variables.begin());
}

using Locals = OnEachJdk;
LOOMGLASS_ON_EACH_JDK(Locals);

TEST_P(Locals, AfterAttachGivesAllOfAParkedThreadAndReferencesOfOthers) {
    const Scene scene(jdk(), {"types"}, Agent::None, {"-Xcheck:jni"});
    const Shown parked = scene.values("parked", "everyType");
    EXPECT_THAT(parked, IsSupersetOf(primitiveLocals));
    EXPECT_THAT(parked, IsSupersetOf(referenceLocals));
    for (const char* name : {"pinned", "platform"}) {
        const Shown mounted = scene.values(name, "everyType");
        EXPECT_THAT(mounted, IsSupersetOf(referenceLocals)) << name;
        EXPECT_THAT(mounted.at("answer"), StartsWith("<a primitive"));
    }

    const SnapshotPtr snapshot = refresh(scene.session);
    snapshot->forEachThread([&](ThreadIndex, const Thread& thread) {
        if (thread.kind == ThreadKind::Virtual) {
            std::vector<std::string> frames;
            for (const FrameLocals& each : scene.locals().read(thread.id, {}, {}).frames) {
                frames.push_back(toString(each.frame()));
            }
            EXPECT_EQ(frames, framesOf(*snapshot, thread));
        }
    });

    const ThreadId id = scene.id("parked");
    const auto readAt = [&](const FramePlace& place) {
        return [&, place] { scene.locals().read(id, place, {}); };
    };
    EXPECT_THAT(readAt({-1}), refusedWith("no frame -1"));
    EXPECT_THAT(readAt({999}), refusedWith("no frame 999"));
    EXPECT_THAT(readAt({0, 0, "LocalsSubject", "everyType"}), refusedWith("left this frame"));
    EXPECT_THAT([&] { scene.stops().suspend(id, {}); }, refusedWith("full mode"));
    EXPECT_THAT([&] { scene.stops().assign(id, {}, 0, "1", 0, {}); }, refusedWith("full mode"));

    const std::string json =
        runCli({"locals", scene.jvm.target(), "parked", "--expand", "1", "--json"}).out;
    EXPECT_THAT(json, HasSubstr(R"({"name":"answer","type":"int","value":"42"})"));
    EXPECT_THAT(json, HasSubstr(R"({"name":"id","type":"long","value":"7"})"));
    EXPECT_THAT(runCli({"locals", scene.jvm.target(), "pinned"}).out,
                HasSubstr("    Long boxed = 77\n"));
    EXPECT_THAT(scene.jvm.out(), Not(HasSubstr("WARNING")));
}

TEST_P(Locals, OpensObjectsWithoutRunningOrKeepingThem) {
    Scene scene(jdk(), {"types"}, Agent::None, {"-Xcheck:jni", "-XX:+UseZGC", "-Xmx128m"});
    const ThreadId id = scene.id("objects");
    const std::vector<Variable> all = scene.frame(id, "objects").variables;
    Shown elements;
    Shown entries;
    for (int i = 0; i < 250; ++i) {
        const std::string number = std::to_string(i);
        elements["[" + number + "]"] = number;
        entries["[" + number + "]"] = "\"v" + number + "\"";
    }
    const auto contents = [&](const std::string& name) {
        Shown children = shown(scene.allChildren(variableNamed(all, name)));
        children.erase("[fields]");
        return children;
    };
    for (const char* name : {"list", "linked", "deque", "set", "array"}) {
        EXPECT_EQ(contents(name), elements) << name;
    }
    for (const char* name : {"hashed", "ordered", "sorted", "shared", "frozen"}) {
        EXPECT_EQ(contents(name), entries) << name;
        EXPECT_EQ(variableNamed(all, name).summary, "size 250");
    }
    EXPECT_EQ(contents("single"), (Shown{{"[0]", "\"only\""}}));
    EXPECT_EQ(contents("longText").at("[8192…]").size(), 10'000 - 8192 + 2);
    EXPECT_THAT(shown(scene.allChildren(scene.allChildren(variableNamed(all, "list")).back())),
                Contains(Pair("size", "250")));

    const Variable cycle = variableNamed(all, "cycle");
    EXPECT_THAT(contents("cycle"),
                IsSupersetOf(Shown{{"depth", "2"}, {"LocalsSubject$Node.depth", "1"}}));
    EXPECT_EQ(variableNamed(scene.allChildren(cycle), "next").object, cycle.object);

    const std::vector<Variable> context = scene.locals().read(id, {}, {}).context;
    EXPECT_THAT(shown(context), Contains(Pair(StartsWith("ThreadLocal@"), "\"ada\"")));
    EXPECT_EQ(variableNamed(context, "park blocker").value, "RED");
    EXPECT_THAT(variableNamed(context, "task").type, StartsWith("LocalsSubject$$Lambda"));

    scene.jvm.send("end");
    scene.jvm.waitFor("DONE end");
    EXPECT_THAT([&] { scene.allChildren(cycle); }, refusedWith("collected"));
    EXPECT_THAT([&] { scene.locals().read(id, {}, {}); }, refusedWith("has ended"));
    EXPECT_THAT(scene.jvm.out(), Not(HasSubstr("APPLICATION CODE RAN")));
}

TEST_P(Locals, InFullModeGivesAllOfAnyThread) {
    Scene scene(jdk(), {"types"}, Agent::Full);
    scene.jvm.send("spin");
    scene.jvm.waitFor("DONE spin");
    for (const char* name : {"parked", "pinned", "platform", "spinning"}) {
        const Shown values = scene.values(name, "everyType");
        EXPECT_THAT(values, IsSupersetOf(primitiveLocals)) << name;
        EXPECT_THAT(values, IsSupersetOf(referenceLocals)) << name;
    }
    EXPECT_EQ(scene.locals().read(scene.id("spinning"), FramePlace{0}, {}).frames.at(0).method,
              "everyType");
    const SnapshotPtr snapshot = refresh(scene.session);
    for (const char* name : {"pinned", "spinning"}) {
        const ThreadId carrier = snapshot->carrierOf(threadNamed(*snapshot, name))->id;
        EXPECT_THAT(variableNamed(scene.frame(carrier, "runContinuation").variables, "this").value,
                    StartsWith("VirtualThread@"));
    }
    EXPECT_TRUE(scene.stops().state({}).held.empty());
}

TEST_P(Locals, SaysWhatTheCompilerDropped) {
    const Arguments flags{"-Xbatch", "-XX:-TieredCompilation", "-XX:CompileCommand=quiet",
                          "-XX:CompileCommand=dontinline,LocalsSubject::maybePark"};
    const Scene attached(jdk(), {"compiled"}, Agent::None, flags);
    EXPECT_EQ(attached.values("hot", "hot"),
              (Shown{{"seed", "<optimised away>"},
                     {"point", "<null, or an object that was optimised away>"},
                     {"unused", "<optimised away>"},
                     {"zero", "0"},
                     {"half", "5.5"}}));
    EXPECT_EQ(
        attached.values("hot", "inlined"),
        (Shown{{"seed", "<optimised away>"}, {"kept", "33"}, {"dropped", "<optimised away>"}}));
    EXPECT_THAT(attached.values("deoptimised", "deoptimised"),
                IsSupersetOf(Shown{{"dropped", "<optimised away>"}, {"kept", "0"}}));

    const Scene full(jdk(), {"compiled"}, Agent::Full, flags);
    EXPECT_THAT(full.values("hot", "hot"),
                IsSupersetOf(Shown{{"point", "{x=11, y=12}"}, {"unused", "\"positive\""}}));
    EXPECT_THAT(full.values("hot", "inlined"), Contains(Pair("dropped", "16")));
}

TEST_P(Locals, DerivesSlotsWithoutNamesAndFindsScopedValues) {
    const ScratchDirectory directory;
    const std::string source = directory.write("Bare.java", R"(
        public class Bare {
            static final ScopedValue<String> TENANT = ScopedValue.newInstance();
            void work(boolean flag, long big, String[] names) {
                { int first = 1; int second = 2; }
                double reused = 0.25;
                switch (names.length) { case 1: case 2: case 3: reused = 9; break; default: }
                Object text = "abc";
                int maybe;
                if (!flag) maybe = 3;
                java.util.concurrent.locks.LockSupport.park();
            }
            public static void main(String[] arguments) throws Exception {
                Thread thread = Thread.ofVirtual().name("bare").start(() ->
                    ScopedValue.where(TENANT, "outer").run(() ->
                        ScopedValue.where(TENANT, "inner").run(() ->
                            new Bare().work(true, 1L << 40, arguments))));
                while (thread.getState() != Thread.State.WAITING) Thread.yield();
                System.out.println("READY");
                System.in.read();
            }
        })");
    const Scene scene(
        jdk(), {}, Agent::None,
        {"--enable-preview", "--source", std::to_string(jdk()), "-XX:TieredStopAtLevel=1"}, source);
    const FrameLocals frame = scene.frame(scene.id("bare"), "work");
    EXPECT_THAT(frame.note, HasSubstr("javac -g"));
    EXPECT_THAT(shown(frame.variables),
                testing::ElementsAre(Pair("slot 1", "true"), Pair("slot 2", "1099511627776"),
                                     Pair("slot 4", StartsWith("String[0]@")),
                                     Pair("slot 5", "0.25"), Pair("slot 7", "\"abc\""),
                                     Pair("this", StartsWith("Bare@"))));
    EXPECT_THAT(shown(scene.locals().read(scene.id("bare"), {}, {}).context),
                Contains(Pair(StartsWith("ScopedValue@"), "\"inner\"")));
}

TEST_P(Locals, CountsAGroupByAField) {
    const Scene scene(jdk(), {"group", "1000"});
    EXPECT_EQ(runCli({"locals", scene.jvm.target(), "waiter-3", "--by", "order.tenant"}).out,
              "      900  \"large\"\n      100  \"small\"\n");
    EXPECT_THAT(runCli({"locals", scene.jvm.target(), "waiter-3", "--by", "order.colour"}).out,
                HasSubstr("1000  <LocalsSubject$Order has no field colour>"));
}

TEST_P(Locals, SurvivesAHundredThousandReadsOfThreadsThatParkAndWake) {
    Scene scene(jdk(), {"churn"}, Agent::None, {"-Djdk.virtualThreadScheduler.parallelism=1"});
    std::vector<ThreadId> ids;
    const SnapshotPtr snapshot = refresh(scene.session);
    snapshot->forEachThread([&](ThreadIndex, const Thread& thread) {
        if (snapshot->nameOf(thread) == "churn") {
            ids.push_back(thread.id);
        }
    });
    ASSERT_EQ(ids.size(), 64);

    // Single reads check that a frame's values belong together. Columns bring the numbers.
    int consistent = 0;
    for (int i = 0; i < 2000; ++i) {
        for (const FrameLocals& frame : scene.locals().read(ids[i % 64], {}, {}).frames) {
            const Shown values = shown(frame.variables);
            if (frame.className == "LocalsSubject" && values.contains("text") &&
                !values.at("round").starts_with('<')) {
                ASSERT_EQ(values.at("negated"), "-" + values.at("round"));
                ASSERT_THAT(values.at("text"), testing::AnyOf('"' + values.at("round") + '"',
                                                              HasSubstr("optimised away")));
                ++consistent;
            }
        }
    }
    EXPECT_GT(consistent, 100);

    const auto frames = scene.locals().read(ids[0], {}, {}).frames;
    const FrameLocals& loop = frames.at(frames.size() - 2);
    std::map<ThreadId, std::int64_t> rounds;
    for (int reads = 0; reads < 98'000;) {
        scene.locals().readColumn(ids, {0, 2, loop.className, loop.method}, {"round"}, {},
                                  [&](ThreadId id, const ColumnCell& cell) {
                                      if (cell.available) {
                                          const std::int64_t round = std::stoll(cell.text);
                                          ASSERT_LE(std::exchange(rounds[id], round), round);
                                      }
                                      ++reads;
                                  });
    }
    EXPECT_EQ(rounds.size(), ids.size());
    scene.jvm.send("end");
    scene.jvm.waitFor("ALL AWAKE");
}

TEST_P(Locals, ChangesLocalsAtABreakpointAndNowhereElse) {
    Scene scene(jdk(), {"stops"}, Agent::Full, {"-Xcheck:jni"});
    StopsPort& stops = scene.stops();
    EXPECT_THAT([&] { stops.addBreakpoint({"LocalsSubject", "absent"}, {}); },
                refusedWith("no method absent"));
    EXPECT_EQ(stops.addBreakpoint({"LocalsSubject", "change"}, {}).breakpoints.at(0).sites, 1);
    scene.jvm.send("one");
    const ThreadId id = scene.awaitStop("breakpoint in LocalsSubject.change").thread;
    const std::vector<Variable> before = scene.frame(id, "change").variables;
    const auto assign = [&](int depth, int slot, const std::string& text, ObjectHandle object = 0) {
        return [=, &stops] { stops.assign(id, {depth}, slot, text, object, {}); };
    };
    EXPECT_THAT(assign(-1, 0, "1"), refusedWith("no frame -1"));
    EXPECT_THAT(assign(99, 0, "1"), refusedWith("no frame 99"));
    EXPECT_THAT(assign(0, 99, "1"), refusedWith("no variable in slot 99"));
    EXPECT_THAT(assign(0, 2, "1"), refusedWith("second half of the long big"));
    EXPECT_THAT(assign(0, 0, "1.5"), refusedWith("type int"));
    EXPECT_THAT(assign(0, 0, "3000000000"), refusedWith("type int"));
    EXPECT_THAT(assign(0, 8, "\"text\""), refusedWith("type LocalsSubject$Order"));
    EXPECT_THAT(assign(1, 1, "6"), refusedWith("only in its top frame"));
    EXPECT_EQ(shown(scene.frame(id, "change").variables), shown(before));

    const Shown changed{{"count", "-5"},     {"big", "8000000000"}, {"ratio", "0.5"},
                        {"precise", "1.25"}, {"yes", "true"},       {"text", R"("new\tone")"}};
    for (const auto& [name, text] : changed) {
        assign(0, variableNamed(before, name).slot, text)();
    }
    assign(0, 8, "", variableNamed(before, "spare").object)();
    EXPECT_THAT(shown(scene.frame(id, "change").variables), IsSupersetOf(changed));
    EXPECT_EQ(threadNamed(*refresh(scene.session), "one").state, ThreadState::Stopped);

    stops.stepOut(id, {0}, {});
    scene.awaitStop("stepped out");
    EXPECT_EQ(scene.locals().read(id, FramePlace{0}, {}).frames.at(0).method, "call");
    stops.resume(id, {});
    EXPECT_EQ(scene.jvm.waitFor("RESULT one "), "-5 8000000000 0.5 1.25 true new\tone 2 5");

    const ThreadId main = scene.id("main");
    EXPECT_THAT([&] { stops.assign(main, {0}, 0, "1", 0, {}); }, refusedWith("not stopped"));
    ASSERT_TRUE(waitUntil([&] {
        return scene.locals().read(main, FramePlace{0}, {}).frames.at(0).line == Frame::nativeLine;
    }));
    stops.suspend(main, {});
    EXPECT_THAT([&] { stops.assign(main, {0}, 0, "1", 0, {}); }, refusedWith("native method"));
    stops.resume(0, {});
    scene.jvm.send("finish");
    scene.jvm.waitFor("FINISHED");
    EXPECT_THAT(assign(0, 0, "1"), refusedWith("has ended"));
}

TEST_P(Locals, StopsLeaveACarrierAndEndWithTheirClient) {
    Scene scene(jdk(), {"stops"}, Agent::Full);
    StopsPort& stops = scene.stops();
    std::ifstream source(testsDirectory() / "targets/LocalsSubject.java");
    int line = 1;
    for (std::string text; std::getline(source, text) && !text.ends_with("LATE LINE");) {
        ++line;
    }
    EXPECT_EQ(stops.addBreakpoint({"LocalsSubject", "", "LocalsSubject.java", line}, {})
                  .breakpoints.at(0)
                  .sites,
              0);
    const Stops forOne =
        stops.addBreakpoint({"LocalsSubject", "change", "", 0, scene.id("main")}, {});
    scene.jvm.send("other");
    scene.jvm.waitFor("RESULT other");
    stops.removeBreakpoint(forOne.breakpoints.at(1).id, {});

    scene.jvm.send("rest");
    scene.jvm.send("spin");
    scene.jvm.send("late");
    EXPECT_EQ(shown(scene.frame(scene.awaitStop("breakpoint at").thread, "twice").variables),
              (Shown{{"number", "4"}}));
    EXPECT_EQ(stops.suspend(scene.id("spin"), {}).held.size(), 2);
    EXPECT_THAT([&] { stops.suspend(scene.id("rest"), {}); }, refusedWith("last carrier"));
    scene.jvm.send("late");
    scene.jvm.waitFor("LATE 8");
    EXPECT_EQ(stops.state({}).breakpoints.at(0).passed, 1);

    stops.resume(scene.id("spin"), {});
    stops.suspend(scene.id("rest"), {});
    scene.session.reset();
    scene.jvm.waitFor("LATE 8");
    scene.jvm.send("late");
    scene.jvm.send("finish");
    scene.jvm.waitFor("FINISHED");
}

TEST_P(Locals, StartsBesideJdwpInEitherOrder) {
    const std::string ours = "-agentpath:" + agentPath() + "=full";
    const std::string jdwp =
        "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
    for (const Arguments& flags : {Arguments{ours, jdwp}, Arguments{jdwp, ours}}) {
        const Scene scene(jdk(), {"types"}, Agent::None, flags);
        EXPECT_THAT(scene.values("parked", "everyType"), IsSupersetOf(primitiveLocals));
        EXPECT_THAT(scene.values("pinned", "everyType"), IsSupersetOf(referenceLocals));
        EXPECT_THAT(scene.locals().read(scene.id("pinned"), {}, {}).note, HasSubstr("JDWP"));
        EXPECT_THAT([&] { scene.stops().addBreakpoint({"LocalsSubject", "rest"}, {}); },
                    refusedWith("JDWP"));
    }
}

} // namespace
} // namespace loomglass::test
