#include "models/analysis/wait_words.h"

#include "models/store/figures.h"
#include "models/store/states.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

std::string_view withoutPackage(std::string_view className) {
    return className.substr(className.rfind('.') + 1);
}

/// Threads park on a lock's inner `Sync` object, but users know the lock.
std::string objectWords(const Snapshot& snapshot, const Resource& resource) {
    const std::string_view type = snapshot.texts[resource.type];
    std::string_view name = type.empty() ? "an object" : withoutPackage(type);
    if (type.starts_with("java.util.concurrent.")) {
        name = name.ends_with("$ConditionObject") ? "Condition" : name.substr(0, name.find('$'));
    }
    return resource.hash == 0 ? std::string(name) : fmt::format("{}@{:x}", name, resource.hash);
}

std::string ownerWords(const WaitGraph& graph, ThreadId owner) {
    const auto index = graph.indexOf(owner);
    return index ? threadWords(graph.snapshot(), *index) : fmt::format("thread #{}", owner);
}

std::string lockStatusWords(const WaitGraph& graph, const Resource& lock) {
    if (lock.owner != 0) {
        return "held by " + ownerWords(graph, lock.owner);
    }
    if (lock.count.value_or(0) > 0) {
        return lock.count == 1 && lock.readers.size() == 1
                   ? "read-locked by " + ownerWords(graph, lock.readers.front())
                   : formatCount(*lock.count, "read hold");
    }
    switch (lock.ownership) {
    case Ownership::Free:
        return "free";
    case Ownership::Held:
        return "held by an unknown thread";
    default:
        return "holder unknown";
    }
}

} // namespace

std::string threadWords(const Snapshot& snapshot, ThreadIndex thread) {
    const std::string_view name = snapshot.nameOf(snapshot.threads[thread]);
    const ThreadId id = snapshot.threads[thread].id;
    return name.empty() ? fmt::format("thread #{}", id) : fmt::format("\"{}\" #{}", name, id);
}

std::string threadWords(const Snapshot& snapshot, std::span<const ThreadIndex> threads) {
    return threads.size() == 1 ? threadWords(snapshot, threads.front())
                               : formatCount(std::ssize(threads), "thread");
}

std::string resourceWords(const WaitGraph& graph, ResourceId resource) {
    const Snapshot& snapshot = graph.snapshot();
    const Resource& facts = snapshot.resources[resource];
    const std::string_view label = snapshot.texts[facts.label];
    switch (facts.kind) {
    case ResourceKind::Monitor:
        return facts.type == 0 ? "a monitor" : "the monitor of " + objectWords(snapshot, facts);
    case ResourceKind::ClassInit:
        return label.empty() ? "a class initialiser" : fmt::format("the initialiser of {}", label);
    case ResourceKind::Socket:
        return label.empty() ? "a socket" : fmt::format("a socket at {}", label);
    case ResourceKind::Join:
        return "the end of " + (facts.owner == 0 ? "a thread" : ownerWords(graph, facts.owner));
    case ResourceKind::Condition:
    case ResourceKind::Other:
        if (const auto waiters = graph.waitersOf(resource); !waiters.empty()) {
            const ThreadIndex waiter = waiters.front();
            if (const Frame* call = queueFrame(snapshot.symbols, snapshot.threads[waiter].stack)) {
                return fmt::format("{} {}", takesFromQueue(*call) ? "an empty" : "a full",
                                   withoutPackage(call->className));
            }
        }
        break;
    default:
        break;
    }
    return objectWords(snapshot, facts);
}

std::string statusWords(const WaitGraph& graph, ResourceId resource) {
    const Resource& facts = graph.snapshot().resources[resource];
    switch (facts.kind) {
    case ResourceKind::Monitor:
    case ResourceKind::Lock:
    case ResourceKind::ReadWriteLock:
        return lockStatusWords(graph, facts);
    case ResourceKind::Semaphore:
        return facts.count ? formatCount(*facts.count, "permit") : "";
    case ResourceKind::Latch:
        return facts.count ? "count " + formatCount(*facts.count) : "";
    case ResourceKind::ClassInit:
    case ResourceKind::Future:
        return facts.owner == 0 ? "" : "run by " + ownerWords(graph, facts.owner);
    default:
        return {};
    }
}

std::string waitWords(const WaitGraph& graph, ThreadIndex thread) {
    const Snapshot& snapshot = graph.snapshot();
    const Thread& facts = snapshot.threads[thread];
    if (needsCarrier(facts)) {
        return "waiting for a carrier";
    }
    if (facts.waitsOn != 0) {
        const std::string resource = resourceWords(graph, facts.waitsOn);
        const ResourceKind kind = snapshot.resources[facts.waitsOn].kind;
        if (kind == ResourceKind::Monitor && !graph.awaitsHolders(facts)) {
            return "in Object.wait on " + resource;
        }
        const std::string status = statusWords(graph, facts.waitsOn);
        return status.empty() ? "waiting for " + resource
                              : fmt::format("waiting for {} ({})", resource, status);
    }
    std::vector<FrameRole> roles;
    std::vector<FrameId> positions;
    for (const FrameId id : snapshot.symbols.stack(facts.stack)) {
        positions.push_back(static_cast<FrameId>(roles.size()));
        roles.push_back(roleOf(snapshot.symbols.frame(id)));
    }
    // As if unmounted, because "pinned" hides what it waits for.
    switch (stateOf(facts.activity, hintOf(positions, roles), false)) {
    case ThreadState::Running:
        return facts.activity == Activity::Native ? "in a native call" : "running";
    case ThreadState::Sleep:
        return "sleeping";
    case ThreadState::Io:
        return "waiting for I/O";
    case ThreadState::Lock:
        return "waiting for a lock";
    case ThreadState::Stopped:
        return "stopped by Loomglass";
    case ThreadState::Unknown:
        return "in an unknown state";
    default:
        return "waiting";
    }
}

std::string pinWords(const WaitGraph& graph, ThreadIndex mounted) {
    const Snapshot& snapshot = graph.snapshot();
    const Pin pin = pinOf(graph, mounted);
    const Frame* frame = pin.frame ? &snapshot.symbols.frame(*pin.frame) : nullptr;
    switch (pin.reason) {
    case PinReason::Monitor:
        return "by a monitor";
    case PinReason::ClassInit:
        return frame != nullptr && frame->method == "<clinit>"
                   ? fmt::format("by the initialiser of {}", frame->className)
                   : "by class initialisation";
    case PinReason::ClassLoading: {
        const std::string& loaded = graph.carrierUnder(mounted)->loadedClass;
        return loaded.empty() ? "by class loading" : fmt::format("by the loading of {}", loaded);
    }
    case PinReason::NativeFrame:
        return "by a native call";
    default:
        return {};
    }
}

std::string frameWords(const Frame& frame) {
    Frame brief = frame;
    brief.className = withoutPackage(frame.className);
    return toString(brief);
}

std::string capitalised(std::string words) {
    if (!words.empty() && words.front() >= 'a' && words.front() <= 'z') {
        words.front() = static_cast<char>(words.front() - 'a' + 'A');
    }
    return words;
}

} // namespace loomglass
