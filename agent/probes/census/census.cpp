#include "agent/probes/census/census.h"

#include "agent/probes/census/concurrent_map.h"
#include "agent/protocol/control_generated.h"
#include "agent/server/log.h"
#include "agent/server/own_threads.h"

namespace loomglass::agent {
namespace {

using namespace std::chrono_literals;

std::string systemProperty(jvm::Jni jni, const char* name) {
    jclass system = jni.coreClass("java/lang/System");
    jmethodID get = jni.checked(
        jni->GetStaticMethodID(system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"),
        name);
    return jni.text(jni.checked(
        jni->CallStaticObjectMethod(system, get, jni.checked(jni->NewStringUTF(name), name)),
        name));
}

} // namespace

std::chrono::nanoseconds Census::costSoFar() const {
    return threadCpuTime() + stacks_.timeInJvm();
}

Census::Census(Context& context, jvm::Jni jni, jvm::Collections& collections)
    : context_(context), collections_(collections), java_(jni, context.jvmti) {
    collections.follow();
}

std::unique_ptr<hotspot::Metadata> Census::openMetadata() {
    slowReason_ = context_.options.jvmtiOnly ? "the agent was loaded with stacks=jvmti"
                                             : context_.release.internalsRefusal();
    try {
        return slowReason_.empty()
                   ? std::make_unique<hotspot::Metadata>(context_.structs, java_.jni)
                   : nullptr;
    } catch (const std::runtime_error& error) {
        slowReason_ = error.what();
        return nullptr;
    }
}

void Census::prepareWalker() {
    if (frozen_ || !slowReason_.empty() || !java_.virtualThread) {
        return;
    }
    try {
        frozen_.emplace(java_, context_.structs, *metadata_, collections_,
                        [this](const jvm::Method& method, std::int32_t line) {
                            return ledger_.symbols.frame(method, line);
                        });
        if (hotspot::DirectHeap::suits(context_.structs)) {
            direct_.emplace(context_.structs, java_.unsafe, java_.jni);
        }
    } catch (const std::runtime_error& error) {
        frozen_.reset();
        logWarning(slowReason_ = error.what());
    }
}

void Census::take(const std::function<void(double)>& progress) {
    const Clock::time_point start = Clock::now();
    const auto tick = static_cast<std::uint32_t>(start.time_since_epoch() / 10ms);
    try {
        java_.lookForVirtualThreads();
        if (ledger_.compact()) {
            // Its tables hold the old frame ids.
            frozen_.reset();
            context_.stream.demandKeyframe();
        }
        readAllThreads(tick, progress);
        if (frozen_ && !walkerPassesCheck()) {
            frozen_.reset();
            slowReason_ = "the chunk walker failed its self-check; the agent's log has more";
            context_.stream.demandKeyframe();
            readAllThreads(tick, progress);
        }
        waits_.findOwners([this](std::int64_t id) { return findThread(id); });
        ledger_.endCensus();
        for (const auto& probe : context_.probes) {
            probe->censusEnds(java_.jni);
        }
        publishEnd(start, tick);
    } catch (const std::exception&) {
        // Readers have part of a census, and the ledger no longer says which.
        ledger_.mounts.miss();
        context_.stream.demandKeyframe();
        throw;
    }
}

void Census::readAllThreads(std::uint32_t tick, const std::function<void(double)>& progress) {
    const jvm::LocalFrame frame(java_.jni, 1024);
    prepareWalker();
    stacks_.forgetMethods();
    const bool keyframe = context_.stream.beginCensus();
    if (keyframe) {
        publishHello();
        ledger_.symbols.rewind();
    }
    for (const auto& probe : context_.probes) {
        probe->censusBegins(java_.jni, keyframe);
    }
    ledger_.beginCensus(tick, keyframe);
    traced_.observePlatformThreads(tick);
    if (!java_.virtualThread) {
        return;
    }

    SetReader::Means means;
    if (frozen_) {
        frozen_->beginCensus();
        means = {&*frozen_, direct_ ? &*direct_ : nullptr};
        constexpr auto longestGap = 60s;
        if (Clock::now() - std::exchange(lastStart_, Clock::now()) < longestGap) {
            means.quietCollectionCount = lastCollectionCount_;
        }
        means.staleFingerprints = restedCount_ != 0 && !ledger_.mounts.inUse();
        lastCollectionCount_ = frozen_->collectionCount();
    }
    SetReader reader(java_, collections_, ledger_, waits_, traced_, selfCheck_, means);
    unlisted_.forEach(
        [&](jthread thread) { reader.readThread(thread, ledger_.containers.containerOf(thread)); });
    // Any thread may turn out to own a scope with more threads.
    do {
        while (const auto container = ledger_.containers.takeNext()) {
            const jvm::LocalFrame inner(java_.jni);
            if (jobject map = ledger_.containers.threadsOf(*container)) {
                reader.readMap(map, *container, progress);
            }
        }
    } while (reader.readLeftovers());
    restedCount_ = reader.restedCount();
}

bool Census::walkerPassesCheck() {
    const jvm::LocalFrame frame(java_.jni, 1024);
    std::vector<jthread> sample;
    for (const std::int64_t id : selfCheck_.takeChosen()) {
        if (jthread thread = findThread(id)) {
            sample.push_back(thread);
        }
    }
    return selfCheck_.agrees(*frozen_, std::move(sample));
}

void Census::findUnlisted() {
    java_.lookForVirtualThreads();
    unlisted_.search([this](std::int64_t id) {
        const Slot slot = ledger_.threads.find(id);
        return slot != 0 && findThread(id) != nullptr;
    });
}

jthread Census::findThread(std::int64_t id) {
    const Slot slot = ledger_.threads.find(id);
    if (slot != 0 && ledger_.threads[slot].kind == wire::Kind::Virtual) {
        jobject map = ledger_.containers.threadsOf(ledger_.threads[slot].container);
        // A virtual thread's hash code is its id.
        jobject node = map == nullptr
                           ? nullptr
                           : findNode(java_.heap, java_.map, map, static_cast<std::uint32_t>(id),
                                      [&](jthread key) { return java_.idOf(key) == id; });
        return node != nullptr ? java_.heap.object(node, java_.map.key) : unlisted_.find(id);
    }
    jthread found = nullptr;
    for (jthread thread : java_.jvmti.platformThreads()) {
        java_.idOf(thread) == id ? (void)(found = thread) : java_.jni->DeleteLocalRef(thread);
    }
    return found;
}

void Census::publishHello() {
    std::string command = systemProperty(java_.jni, "sun.java.command");
    if (command.starts_with("jdk.compiler/com.sun.tools.javac.launcher.")) {
        // `java Main.java` runs the compiler, with the source file as its first argument.
        command.erase(0, command.find(' ') + 1);
    }
    const std::string main = command.substr(0, command.find(' '));
    context_.stream.publish(protocol::Message::pack(
        wire::HelloT{.pid = getpid(),
                     .name = main.substr(main.rfind('/') + 1),
                     .java_version = systemProperty(java_.jni, "java.version"),
                     .java_home = systemProperty(java_.jni, "java.home"),
                     .full_mode = context_.options.full,
                     .eliminates_allocations = context_.structs.flag("EliminateAllocations"),
                     .events_refusal = context_.eventsRefusal()}));
}

std::unique_ptr<wire::Scheduler> Census::scheduler() const {
    const jvm::Jni jni = java_.jni;
    jclass type = java_.virtualThread ? java_.virtualThread->type.asClass() : nullptr;
    jfieldID field = type == nullptr ? nullptr
                                     : jni->GetStaticFieldID(type, "DEFAULT_SCHEDULER",
                                                             "Ljava/util/concurrent/ForkJoinPool;");
    jni->ExceptionClear();
    if (field == nullptr) {
        return nullptr;
    }
    // These methods only read fields; they take no lock.
    jobject pool = jni->GetStaticObjectField(type, field);
    return std::make_unique<wire::Scheduler>(
        jni.callLong(pool, "getQueuedTaskCount") + jni.callInt(pool, "getQueuedSubmissionCount"),
        jni.callInt(pool, "getParallelism"), jni.callInt(pool, "getPoolSize"));
}

void Census::publishEnd(Clock::time_point start, std::uint32_t tick) {
    const Clock::time_point now = Clock::now();
    const auto cpu = agentCpuTime();
    wire::CensusEndT end;
    end.duration = (now - start).count();
    end.time = std::chrono::system_clock::now().time_since_epoch().count() - end.duration;
    end.tick = tick;
    end.cpu_share = std::min(1.0, 1.0 * (cpu - std::exchange(cpuAtLastEnd_, cpu)) /
                                      (now - std::exchange(lastEnd_, now)));
    end.slow_reason = slowReason_;
    end.unlisted = ledger_.containers.unlisted(ledger_.threads.metInRoot());
    end.self_checks = selfCheck_.agreements();
    end.through_jvmti = traced_.virtualCount();
    end.rested = restedCount_;
    end.max_depth = maxStackDepth;
    end.carriers = traced_.carriers();
    end.class_loads = classLoads_.of(end.carriers, ledger_.threads, tick);
    end.scheduler = scheduler();
    context_.stream.publish(protocol::Message::pack(end));
}

} // namespace loomglass::agent
