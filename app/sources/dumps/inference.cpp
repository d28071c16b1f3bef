#include "app/sources/dumps/inference.h"

#include "app/sources/dumps/words.h"

#include <set>

namespace loomglass::dumps {
namespace {

constexpr std::string_view virtualThreadClass = "java.lang.VirtualThread";

/// Platform threads that run no Java code. Any other empty stack is of a thread that never ran.
constexpr auto stacklessThreads = std::to_array<std::string_view>(
    {"Signal Dispatcher", "Notification Thread", "Attach Listener", "DestroyJavaVM", "JDWP ",
     "JFR ", "Service Thread", "Thread-", "Loomglass", "loomglass"});

/// "ForkJoinPool-1-worker-" for such a worker; else empty.
std::string_view workerPrefixOf(std::string_view name) {
    const std::string_view prefix = name.substr(0, name.rfind('-') + 1);
    return name.starts_with("ForkJoinPool-") && prefix.ends_with("-worker-") ? prefix : "";
}

} // namespace

int javaFeatureOf(const Dump& dump) {
    return static_cast<int>(leadingNumber(std::string_view(dump.version).substr(0, 3)));
}

Inference::Inference(const Dump& dump, const Symbols& symbols)
    : dump_(dump),
      symbols_(symbols),
      monitorsPin_(!dump.version.empty() && javaFeatureOf(dump) < 24) {
    for (const DumpThread& thread : dump.threads) {
        if (!facts_.contains(thread.stack)) {
            facts_.emplace(thread.stack, examine(thread));
        }
    }
    findScheduler();
}

Inference::StackFacts Inference::examine(const DumpThread& thread) {
    const Stack stack = symbols_.stack(thread.stack);
    if (stack.empty()) {
        return {};
    }
    const Frame& top = symbols_.frame(stack.front());
    const auto at = [&](std::string_view className, std::string_view methodPrefix) {
        return top.className == className && top.method.starts_with(methodPrefix);
    };
    StackFacts facts{top.line == Frame::nativeLine ? Top::Native : Top::Java};
    if (at(virtualThreadClass, "park") && top.method != "parkOnCarrierThread") {
        facts.top = Top::Unmounted;
    } else if (at(virtualThreadClass, "tryYield")) {
        facts.top = Top::Yielded;
    } else if (at("jdk.internal.misc.Unsafe", "park")) {
        facts.top = Top::Park;
    } else if (facts.top == Top::Native && at("java.lang.Object", "wait")) {
        facts.top = Top::ObjectWait;
    } else if (facts.top == Top::Native && at("java.lang.Thread", "sleep")) {
        facts.top = Top::Sleep;
    }
    for (const FrameId id : stack) {
        const Frame& frame = symbols_.frame(id);
        facts.timed |= frame.method == "parkNanos" || frame.method == "parkUntil";
        if (frame.className == virtualThreadClass) {
            facts.carrying |= frame.method == "runContinuation";
            facts.virtualFrames |= frame.method == "run" || frame.method.starts_with("park");
        } else if (frame.method == "<clinit>") {
            initialisers_.emplace(frame.className, thread.id);
            stuckInitialiser_ |= facts.top != Top::Java || thread.state == JavaState::Blocked;
        }
    }
    return facts;
}

void Inference::findScheduler() {
    std::set<std::string_view> pools;
    bool usesVirtualThreads = false;
    for (const DumpThread& thread : dump_.threads) {
        usesVirtualThreads |= isVirtual(thread) || thread.name.starts_with("VirtualThread-un");
        if (const std::string_view prefix = workerPrefixOf(thread.name); !prefix.empty()) {
            if (isCarrying(thread)) {
                carrierPrefix_ = prefix;
                return;
            }
            pools.insert(prefix);
        }
    }
    // An idle carrier looks like the worker of any other pool.
    if (usesVirtualThreads && pools.size() == 1) {
        carrierPrefix_ = *pools.begin();
    }
}

const Inference::StackFacts& Inference::factsOf(const DumpThread& thread) const {
    return facts_.at(thread.stack);
}

bool Inference::isCarrying(const DumpThread& thread) const {
    return factsOf(thread).carrying && !isVirtual(thread);
}

bool Inference::isVirtual(const DumpThread& thread) const {
    if (thread.isVirtual) {
        return *thread.isVirtual;
    }
    if (thread.stack != 0) {
        return factsOf(thread).virtualFrames;
    }
    return std::ranges::none_of(
        stacklessThreads, [&](std::string_view prefix) { return thread.name.starts_with(prefix); });
}

bool Inference::isMounted(const DumpThread& thread) const {
    const Top top = factsOf(thread).top;
    if (dump_.format == Format::Print) {
        return true;
    }
    if (dump_.format == Format::Json && thread.state != JavaState::Unstated && !monitorsPin_) {
        // A thread that was caught on its way off the carrier is not pinned.
        const bool leaving = thread.state != JavaState::Runnable && top == Top::Unmounted;
        return top == Top::Park || (thread.carrier != 0 && !leaving);
    }
    switch (top) {
    case Top::Empty:
    case Top::Unmounted:
    case Top::Yielded:
        return false;
    case Top::ObjectWait:
        return monitorsPin_ || thread.carrier != 0;
    case Top::Java:
        return monitorsPin_ || thread.carrier != 0 || thread.state == JavaState::Runnable;
    default:
        return true;
    }
}

Activity Inference::runningOrUnknown(const DumpThread& thread) const {
    const bool certain =
        thread.printed || (thread.state == JavaState::Runnable && !stuckInitialiser_);
    return certain && !thread.stackUnread ? Activity::Running : Activity::Unknown;
}

Activity Inference::activityOf(const DumpThread& thread, bool unmounted) const {
    const StackFacts& facts = factsOf(thread);
    const bool timed = thread.state == JavaState::TimedWaiting ||
                       (thread.state == JavaState::Unstated && facts.timed);
    if (thread.wait.kind == WaitKind::ClassInit) {
        return Activity::AwaitingClass;
    }
    if (thread.state == JavaState::Blocked || thread.wait.kind == WaitKind::Enter) {
        return Activity::Blocked;
    }
    if (facts.top == Top::Empty && thread.stackCut) {
        return Activity::Unknown;
    }
    if (unmounted && facts.top == Top::Empty) {
        return thread.state <= JavaState::Runnable ? Activity::New : Activity::Unknown;
    }
    if (unmounted && (thread.state == JavaState::Runnable || facts.top == Top::Yielded)) {
        return Activity::Queued;
    }
    if (thread.state == JavaState::Runnable) {
        return facts.top == Top::Java && !facts.carrying ? runningOrUnknown(thread)
               : facts.top == Top::Native                ? Activity::Native
                                                         : Activity::Running;
    }
    if (facts.top == Top::Sleep) {
        return Activity::Sleeping;
    }
    if (facts.top == Top::Park || facts.top == Top::Unmounted) {
        return timed ? Activity::ParkedTimed : Activity::Parked;
    }
    if (facts.top == Top::ObjectWait || thread.state != JavaState::Unstated) {
        return timed ? Activity::WaitingTimed : Activity::Waiting;
    }
    if (facts.carrying) {
        return Activity::Waiting; // As JVMTI has it: the carrier waits for its thread to leave.
    }
    return facts.top == Top::Native ? Activity::Native : runningOrUnknown(thread);
}

Inference::Verdict Inference::judge(const DumpThread& thread) const {
    if (isVirtual(thread)) {
        const bool mounted = isMounted(thread);
        return {ThreadKind::Virtual, activityOf(thread, !mounted), mounted};
    }
    const bool carrier = factsOf(thread).carrying ||
                         (!carrierPrefix_.empty() && thread.name.starts_with(carrierPrefix_));
    return {carrier ? ThreadKind::Carrier : ThreadKind::Platform, activityOf(thread, false)};
}

void Inference::explainPin(const DumpThread& thread, Carrier& carrier) const {
    if (thread.wait.kind == WaitKind::ClassInit) {
        carrier.pin = PinReason::ClassInit;
        return;
    }
    const Stack stack = symbols_.stack(thread.stack);
    for (std::uint32_t depth = 0; depth < stack.size(); ++depth) {
        const Frame& frame = symbols_.frame(stack[depth]);
        if (frame.method == "<clinit>") {
            carrier.pin = PinReason::ClassInit;
        } else if (frame.className == "java.lang.ClassLoader" && frame.method == "loadClass") {
            carrier.pin = PinReason::ClassLoading;
        } else if (depth > 0 && frame.line == Frame::nativeLine) {
            carrier.pin = PinReason::NativeFrame;
        } else {
            continue;
        }
        carrier.pinDepth = depth;
        return;
    }
    // A `synchronized` frame looks like any other, but nothing else is left.
    carrier.pin = monitorsPin_ && !thread.stackCut ? PinReason::Monitor : PinReason::Unknown;
}

ThreadId Inference::initialiserOf(std::string_view className) const {
    const auto found = initialisers_.find(className);
    return found == initialisers_.end() ? 0 : found->second;
}

} // namespace loomglass::dumps
