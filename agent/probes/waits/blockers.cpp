#include "agent/probes/waits/blockers.h"

namespace loomglass::agent {
namespace {

using wire::ResourceKind;

/// By the end of the name of a class, or of a superclass, in `java.util.concurrent`.
constexpr auto blockerKinds = std::to_array<std::pair<std::string_view, ResourceKind>>({
    {".ReentrantLock$Sync", ResourceKind::Lock},
    {".StampedLock", ResourceKind::Lock},
    {".ReentrantReadWriteLock$Sync", ResourceKind::ReadWriteLock},
    {".Semaphore$Sync", ResourceKind::Semaphore},
    {".CountDownLatch$Sync", ResourceKind::Latch},
    {"Synchronizer$ConditionObject", ResourceKind::Condition},
    {".FutureTask", ResourceKind::Future},
    {".CompletableFuture$Signaller", ResourceKind::Future},
});

wire::Ownership heldIf(bool held) {
    return held ? wire::Ownership::Held : wire::Ownership::Free;
}

} // namespace

void Blockers::beginCensus() {
    types_.clear();
    shortOfReaders_.clear();
}

Blockers::Type Blockers::describe(jclass type) const {
    const jvm::Jni jni = java_.jni;
    Type result{{jni, type}, symbols_.text(java_.jvmti.className(type))};
    for (jclass each = type; each != nullptr; each = jni->GetSuperclass(each)) {
        const std::string name = java_.jvmti.className(each);
        if (!name.starts_with("java.util.concurrent.")) {
            continue;
        }
        for (const auto& [suffix, kind] : blockerKinds) {
            result.kind = name.ends_with(suffix) ? kind : result.kind;
        }
        const bool stamped = name.ends_with(".StampedLock");
        if (stamped || name.ends_with("QueuedSynchronizer") ||
            name.ends_with("QueuedLongSynchronizer")) {
            std::string node = name + "$Node";
            std::ranges::replace(node, '.', '/');
            jclass nodeType = jni.coreClass(node.c_str());
            result.stateIsLong = !name.ends_with("QueuedSynchronizer");
            result.state = jni.field(each, "state", result.stateIsLong ? "J" : "I");
            result.head = jni.field(each, "head", ("L" + node + ";").c_str());
            result.next = jni.field(nodeType, "next", ("L" + node + ";").c_str());
            result.waiter = jni.field(nodeType, "waiter", "Ljava/lang/Thread;");
        } else if (name.ends_with(".AbstractOwnableSynchronizer")) {
            result.owner = jni.field(each, "exclusiveOwnerThread", "Ljava/lang/Thread;");
        } else if (name.ends_with(".FutureTask")) {
            result.owner = jni.field(each, "runner", "Ljava/lang/Thread;");
        }
    }
    return result;
}

const Blockers::Type& Blockers::typeOf(jobject blocker) {
    constexpr std::size_t mostTypes = 32;
    jclass type = java_.jni->GetObjectClass(blocker);
    const auto known = std::ranges::find_if(
        types_, [&](const Type& each) { return java_.heap.same(type, each.type.get()); });
    if (known != types_.end()) {
        return *known;
    }
    if (types_.size() == mostTypes) {
        types_.clear();
    }
    return types_.emplace_back(describe(type));
}

Slot Blockers::meet(jobject blocker) {
    const jvm::LocalFrame frame(java_.jni);
    const Type& type = typeOf(blocker);
    const Slot slot = resources_.ofObject(blocker, type.kind, type.name);
    const bool hasState = type.state != nullptr || type.owner != nullptr;
    resources_.entries()[slot].hasState = hasState;
    if (resources_.entries().meet(slot) && hasState) {
        report(slot, blocker, type);
    }
    return slot;
}

Slot Blockers::meet(const hotspot::DirectHeap& heap, hotspot::DirectHeap::Ref blocker,
                    Slot previous) {
    auto& entries = resources_.entries();
    const Slot slot = entries.find(heap.knownHash(blocker), [&](const Resources::Entry& entry) {
        return entry.kind != ResourceKind::Monitor &&
               (!entry.witness || hotspot::DirectHeap::resolve(entry.witness.get()) == blocker);
    });
    if (slot == 0) {
        return 0;
    }
    const Resources::Entry& entry = entries[slot];
    const bool certain = entry.witness || (slot == previous && !entries.wasMet(slot));
    if (!certain || (entry.hasState && !entries.wasMet(slot))) {
        return 0;
    }
    entries.meet(slot);
    return slot;
}

void Blockers::meetJoined(jobject terminationLatch, std::int64_t thread) {
    const jvm::LocalFrame frame(java_.jni);
    jobject sync = java_.jni.objectField(terminationLatch, "sync",
                                         "Ljava/util/concurrent/CountDownLatch$Sync;");
    const Slot slot = meet(sync);
    if (std::exchange(resources_.entries()[slot].joined, thread) != thread) {
        resources_.entries()[slot].kind = ResourceKind::Join;
        report(slot, sync, typeOf(sync));
    }
}

std::vector<std::int64_t> Blockers::queueOf(jobject blocker, const Type& type) const {
    constexpr int mostNodes = 16;
    std::vector<std::int64_t> queue;
    jobject node = type.head == nullptr ? nullptr : java_.jni->GetObjectField(blocker, type.head);
    for (int step = 0; node != nullptr && step <= mostNodes; ++step) {
        if (jobject waiter = java_.jni->GetObjectField(node, type.waiter)) {
            queue.push_back(java_.idOf(waiter));
        }
        node = java_.jni->GetObjectField(node, type.next);
    }
    return queue;
}

void Blockers::report(Slot slot, jobject blocker, const Type& type) {
    const jvm::Jni jni = java_.jni;
    const std::int64_t state = type.state == nullptr ? 0
                               : type.stateIsLong    ? jni->GetLongField(blocker, type.state)
                                                     : jni->GetIntField(blocker, type.state);
    wire::ResourceT facts{.queue = queueOf(blocker, type)};
    facts.owner = type.owner == nullptr ? 0 : java_.idOf(jni->GetObjectField(blocker, type.owner));
    facts.ownership = facts.owner != 0 ? wire::Ownership::Held : wire::Ownership::Unknown;

    const Resources::Entry& entry = resources_.entries()[slot];
    if (entry.kind == ResourceKind::Lock) {
        // Above its low byte, a StampedLock's state counts versions. It has no owner.
        facts.ownership =
            heldIf(facts.owner != 0 || (type.owner == nullptr ? state & 0xFF : state) != 0);
    } else if (entry.kind == ResourceKind::ReadWriteLock) {
        facts.ownership = heldIf(facts.owner != 0 || state != 0);
        facts.count = type.stateIsLong ? state >> 32 : state >> 16 & 0xFFFF;
        noteReaders(slot, blocker, facts);
    } else if (entry.kind == ResourceKind::Semaphore || entry.kind == ResourceKind::Latch) {
        facts.count = state;
    } else if (entry.kind == ResourceKind::Join) {
        facts.ownership = wire::Ownership::Held;
        facts.owner = entry.joined;
    }
    resources_.report(slot, std::move(facts));
}

void Blockers::noteReaders(Slot slot, jobject lock, wire::ResourceT& facts) {
    constexpr std::size_t mostLocks = 16;
    if (jobject first = java_.jni.objectField(lock, "firstReader", "Ljava/lang/Thread;")) {
        facts.readers.push_back(java_.idOf(first));
    }
    if (*facts.count > std::ssize(facts.readers) && shortOfReaders_.size() < mostLocks) {
        jobject holds = java_.jni.objectField(
            lock, "readHolds",
            "Ljava/util/concurrent/locks/ReentrantReadWriteLock$Sync$ThreadLocalHoldCounter;");
        shortOfReaders_.push_back({slot, {java_.jni, holds}, facts});
    }
}

bool Blockers::holdsReadLock(jthread thread, jobject holds) const {
    const jvm::Jni jni = java_.jni;
    jobject map = jni->GetObjectField(thread, jni.field(java_.thread.type.asClass(), "threadLocals",
                                                        "Ljava/lang/ThreadLocal$ThreadLocalMap;"));
    jobject table =
        map == nullptr
            ? nullptr
            : jni.objectField(map, "table", "[Ljava/lang/ThreadLocal$ThreadLocalMap$Entry;");
    for (jsize i = 0; table != nullptr && i < java_.heap.length(table); ++i) {
        const jvm::LocalFrame frame(jni);
        jobject entry = java_.heap.element(table, i);
        if (entry != nullptr &&
            java_.heap.same(holds, jni.objectField(entry, "referent", "Ljava/lang/Object;"))) {
            jobject counter = jni.objectField(entry, "value", "Ljava/lang/Object;");
            return counter != nullptr &&
                   jni->GetIntField(counter,
                                    jni.field(jni->GetObjectClass(counter), "count", "I")) > 0;
        }
    }
    return false;
}

void Blockers::findReadersAmong(std::span<const std::int64_t> ids,
                                const std::function<jthread(std::int64_t)>& findThread) {
    for (const std::int64_t id : ids) {
        const jvm::LocalFrame frame(java_.jni);
        jthread thread = findThread(id);
        for (ReadLock& lock : shortOfReaders_) {
            if (thread != nullptr && std::ranges::count(lock.facts.readers, id) == 0 &&
                holdsReadLock(thread, lock.holds.get())) {
                lock.facts.readers.push_back(id);
            }
        }
    }
    for (ReadLock& lock : std::exchange(shortOfReaders_, {})) {
        resources_.report(lock.slot, std::move(lock.facts));
    }
}

} // namespace loomglass::agent
