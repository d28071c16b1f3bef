#include "agent/probes/census/traced_threads.h"

#include "agent/probes/waits/pins.h"

namespace loomglass::agent {
namespace {

wire::Activity activityOfState(jint state) {
    using enum wire::Activity;
    const auto has = [&](jint bit) { return (state & bit) != 0; };
    const bool timed = has(JVMTI_THREAD_STATE_WAITING_WITH_TIMEOUT);
    if (has(JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER)) {
        return Blocked;
    }
    if (has(JVMTI_THREAD_STATE_SLEEPING)) {
        return Sleeping;
    }
    if (has(JVMTI_THREAD_STATE_IN_OBJECT_WAIT)) {
        return timed ? WaitingTimed : Waiting;
    }
    if (has(JVMTI_THREAD_STATE_PARKED)) {
        return timed ? ParkedTimed : Parked;
    }
    return has(JVMTI_THREAD_STATE_IN_NATIVE) ? Native : Running;
}

bool isOnCpu(wire::Activity activity) {
    return activity == wire::Activity::Running || activity == wire::Activity::Native;
}

/// The field in which a virtual thread's task, a lambda or an anonymous class, keeps that thread.
jfieldID capturedThreadField(const JavaView& java, jclass task) {
    jvm::Allocated<jfieldID> fields(java.jvmti);
    java.jvmti.check(java.jvmti->GetClassFields(task, fields.outCount(), fields.out()),
                     "GetClassFields");
    for (jfieldID field : fields.items()) {
        jvm::Allocated<char> type(java.jvmti);
        java.jvmti.check(java.jvmti->GetFieldName(task, field, nullptr, type.out(), nullptr),
                         "GetFieldName");
        if (std::string_view(type.get()) == "Ljava/lang/VirtualThread;") {
            return field;
        }
    }
    return nullptr;
}

} // namespace

jthread TracedThreads::mountedOn(jthread platformThread) {
    // JVMTI's own function for this stalls every mount in the JVM.
    const jvm::Jni jni = java_.jni;
    for (jobject each = java_.heap.object(platformThread, java_.thread.running);
         each != nullptr && java_.virtualThread;
         each = jni.objectField(each, "parent", "Ljdk/internal/vm/Continuation;")) {
        if (java_.jvmti.className(jni->GetObjectClass(each)) ==
            "java.lang.VirtualThread$VThreadContinuation") {
            jobject task = jni.objectField(each, "target", "Ljava/lang/Runnable;");
            if (threadOfTask_ == nullptr) {
                threadOfTask_ = capturedThreadField(java_, jni->GetObjectClass(task));
            }
            return threadOfTask_ != nullptr ? jni->GetObjectField(task, threadOfTask_) : nullptr;
        }
    }
    return nullptr;
}

std::int64_t TracedThreads::cpuTimeOf(jthread platformThread) const {
    jlong nanoseconds = 0;
    return java_.jvmti->GetThreadCpuTime(platformThread, &nanoseconds) == JVMTI_ERROR_NONE
               ? nanoseconds
               : -1;
}

void TracedThreads::observePlatformThreads(std::uint32_t tick) {
    const jvm::Jni jni = java_.jni;
    const jvm::LocalFrame frame(jni);
    if (!carrierType_ && java_.virtualThread) {
        carrierType_ = {jni, jni.initializedClass("jdk.internal.misc.CarrierThread")};
    }
    const std::vector<jthread> platform = java_.jvmti.platformThreads();
    std::vector<VmMonitors::Host> hosts;
    std::vector<jthread> ordered;
    const auto previous = std::exchange(carriers_, {});
    for (jthread thread : platform) {
        jthread mounted = mountedOn(thread);
        const std::int64_t id = java_.idOf(thread);
        hosts.push_back(
            {static_cast<hotspot::Address>(java_.heap.int64(thread, java_.thread.javaThread)),
             mounted != nullptr ? java_.idOf(mounted) : id});
        // A custom scheduler's thread is known as a carrier once it has been seen to carry.
        if (mounted != nullptr || previous.contains(id) ||
            (carrierType_ && jni->IsInstanceOf(thread, carrierType_.asClass()) == JNI_TRUE)) {
            carriers_[id].cpuTime = cpuTimeOf(thread);
        }
        if (mounted != nullptr) {
            ordered.push_back(mounted);
        }
    }
    virtualCount_ = 0;
    waits_.beginCensus(std::move(hosts));
    ordered.insert(ordered.end(), platform.begin(), platform.end());
    observe(ordered);

    for (auto& [id, facts] : carriers_) {
        const auto old = previous.find(id);
        const bool stayed = old != previous.end() && old->second.mounted == facts.mounted;
        facts.mountedSince = stayed ? old->second.mountedSince : tick;
        facts.cpuAtMount = stayed ? old->second.cpuAtMount : facts.cpuTime;
        // All code passes through `synchronized` now and then. Only staying there is a pin.
        constexpr std::uint32_t ticksOfASecond = 100;
        if (!facts.waits && tick - facts.mountedSince < ticksOfASecond) {
            facts.pin = wire::PinReason::None;
            facts.pinDepth = -1;
        }
    }
}

std::vector<wire::Carrier> TracedThreads::carriers() const {
    std::vector<wire::Carrier> result;
    result.reserve(carriers_.size());
    for (const auto& [id, facts] : carriers_) {
        result.emplace_back(id, facts.mounted, facts.cpuTime, facts.cpuTime - facts.cpuAtMount,
                            facts.mountedSince, facts.pinDepth, facts.pin);
    }
    return result;
}

void TracedThreads::observe(std::span<const jthread> threads) {
    while (!threads.empty()) {
        const std::size_t count = std::min(threads.size(), JvmtiStacks::batchSize);
        observeBatch(threads.first(count));
        threads = threads.subspan(count);
        ledger_.threads.flushIfFull();
    }
}

TracedThreads::Whereabouts TracedThreads::whereabouts(jthread thread) const {
    Whereabouts result{.blocker = java_.heap.object(thread, java_.thread.parkBlocker)};
    if (java_.isVirtual(thread)) {
        const VirtualThreadFields& fields = *java_.virtualThread;
        result.carrier = java_.heap.object(thread, fields.carrier);
        result.unmountedAs = fields.activityOf(java_.heap.int32(thread, fields.state));
    }
    return result;
}

void TracedThreads::observeBatch(std::span<const jthread> threads) {
    const jvm::LocalFrame frame(java_.jni, 16 * JvmtiStacks::batchSize);
    const auto lookAtAll = [&] {
        std::vector<Whereabouts> all;
        std::ranges::transform(threads, std::back_inserter(all),
                               [&](jthread each) { return whereabouts(each); });
        return all;
    };
    const std::vector<Whereabouts> before = lookAtAll();
    const std::vector<JvmtiStack> stacks = stacks_.read(threads);
    std::vector<Whereabouts> after = lookAtAll();
    for (std::size_t i = 0; i < threads.size(); ++i) {
        const jvm::LocalFrame inner(java_.jni);
        if ((stacks[i].threadState & JVMTI_THREAD_STATE_ALIVE) == 0 ||
            ledger_.threads.wasMet(ledger_.threads.find(java_.idOf(threads[i])))) {
            continue;
        }
        // The stack is from between the two looks, so only what both found belongs to it.
        if (!java_.heap.same(before[i].blocker, after[i].blocker)) {
            after[i].blocker = nullptr;
        }
        if (java_.isVirtual(threads[i])) {
            observeVirtual(threads[i], stacks[i], before[i], after[i]);
        } else {
            observePlatform(threads[i], stacks[i], after[i].blocker);
        }
    }
}

bool TracedThreads::waitsOnCarrier(const JvmtiStack& stack, wire::Activity activity,
                                   jthread carrier) const {
    if (activity == wire::Activity::Parked || activity == wire::Activity::ParkedTimed) {
        return !stack.activations.empty() &&
               stack.activations.front().body->method.className == "jdk.internal.misc.Unsafe";
    }
    if (release_.monitorsPin() || carrier == nullptr) {
        return release_.monitorsPin();
    }
    jobject holder = java_.heap.object(carrier, java_.thread.holder);
    const jint state = java_.jni->GetIntField(
        holder, java_.jni.field(java_.jni->GetObjectClass(holder), "threadStatus", "I"));
    return activityOfState(state) == activity;
}

void TracedThreads::observeVirtual(jthread thread, const JvmtiStack& stack,
                                   const Whereabouts& before, const Whereabouts& after) {
    Observation seen{.activity = activityOfState(stack.threadState)};
    jthread carrier = before.carrier != nullptr ? before.carrier : after.carrier;
    if (!isOnCpu(seen.activity)) {
        seen.holdsCarrier = waitsOnCarrier(stack, seen.activity, after.carrier);
    } else if (carrier != nullptr || after.unmountedAs == wire::Activity::Running) {
        seen.holdsCarrier = true;
    } else {
        // JVMTI calls a thread runnable whether it has a carrier or not.
        seen.activity = stack.frames.empty() ? wire::Activity::New : wire::Activity::Queued;
    }
    carrier = seen.holdsCarrier ? carrier : nullptr;
    ++virtualCount_;
    ledger_.mounts.readAgain(java_.idOf(thread));
    record(thread, carrier, after.blocker, stack, seen);
    if (jobject latch = java_.heap.object(thread, java_.virtualThread->termination)) {
        waits_.meetJoined(latch, seen.id);
    }

    const auto facts = carriers_.find(java_.idOf(carrier));
    if (facts != carriers_.end() && !ledger_.threads.wasMet(ledger_.threads.find(facts->first))) {
        const Pin pin = pinOf(stack, seen.activity, release_.monitorsPin());
        facts->second.mounted = seen.id;
        facts->second.waits = !isOnCpu(seen.activity) && seen.activity != wire::Activity::Stopped;
        // A wait on a carrier is a pin whatever the reason; running code needs a frame that pins.
        if (facts->second.waits ||
            (isOnCpu(seen.activity) && (pin.reason == wire::PinReason::Monitor ||
                                        pin.reason == wire::PinReason::ClassInit))) {
            facts->second.pin = pin.reason;
            facts->second.pinDepth = pin.depth;
        }
    }
}

void TracedThreads::observePlatform(jthread thread, const JvmtiStack& stack, jobject blocker) {
    Observation seen{.kind = wire::Kind::Platform, .activity = activityOfState(stack.threadState)};
    const auto facts = carriers_.find(java_.idOf(thread));
    if (facts != carriers_.end()) {
        seen.kind = wire::Kind::Carrier;
        seen.holdsCarrier = facts->second.waits;
    }
    // What a carrier seems to wait for is its virtual thread's doing.
    const bool carries = facts != carriers_.end() && facts->second.mounted != 0;
    seen.activity = carries ? wire::Activity::Running : seen.activity;
    record(thread, carries ? nullptr : thread, blocker, stack, seen);
}

void TracedThreads::record(jthread thread, jthread host, jobject blocker, const JvmtiStack& stack,
                           Observation& seen) {
    const std::string name =
        java_.jni.text(java_.heap.object(thread, java_.thread.name), maxNameLength);
    seen.id = java_.idOf(thread);
    seen.name = name;
    seen.frames = stack.frames;
    seen.extent = stack.extent;
    seen.container = ledger_.containers.containerOf(thread);
    ledger_.containers.meetScopesOf(thread);
    if (held_.contains(seen.id)) {
        seen.activity = wire::Activity::Stopped;
    }
    const auto javaThread = host == nullptr ? 0 : java_.heap.int64(host, java_.thread.javaThread);
    waits_.observe(thread, blocker, javaThread, nullptr, seen);

    // A waiting thread that has used the CPU has moved, unless a monitor has merely woken it to
    // look.
    seen.fingerprintDecides = host != nullptr && !isOnCpu(seen.activity) &&
                              seen.activity != wire::Activity::Blocked &&
                              seen.activity != wire::Activity::AwaitingClass;
    seen.fingerprint = seen.fingerprintDecides ? static_cast<std::uint32_t>(cpuTimeOf(host)) : 0;
    waits_.noteHolder(seen, std::ranges::any_of(stack.activations, [](const Activation& each) {
                          return each.body->code == 0 || each.body->holdsMonitorAt(each.bci);
                      }));
    ledger_.threads.observe(ledger_.threads.find(seen.id), seen);
    seen.name = {};
}

} // namespace loomglass::agent
