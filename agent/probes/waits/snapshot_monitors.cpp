#include "agent/probes/waits/snapshot_monitors.h"

#include "agent/probes/waits/vm_monitors.h"

namespace loomglass::agent {
namespace {

// Each snapshot takes 10 to 30 µs and leaves a stack trace on the target's heap.
constexpr int snapshotsForWaiters = 10'000;
constexpr int snapshotsForOwners = 5'000;

enum class BlockerKind : jint { Park, Entering, Waiting };

} // namespace

SnapshotMonitors::SnapshotMonitors(const JavaView& java, Resources& resources, SymbolTable& symbols)
    : java_(java),
      resources_(resources),
      symbols_(symbols),
      type_(java.jni, java.jni.coreClass("jdk/internal/vm/ThreadSnapshot")),
      create_(java.jni.checked(
          java.jni->GetStaticMethodID(type_.asClass(), "create",
                                      "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;"),
          "ThreadSnapshot.create")),
      blocker_(java.jni.field(type_.asClass(), "blockerObject", "Ljava/lang/Object;")),
      blockerKind_(java.jni.field(type_.asClass(), "blockerTypeOrdinal", "I")),
      locks_(java.jni.field(type_.asClass(), "locks",
                            "[Ljdk/internal/vm/ThreadSnapshot$ThreadLock;")) {}

void SnapshotMonitors::beginCensus() {
    budget_ = snapshotsForWaiters;
    wanted_.clear();
    likely_ = std::exchange(lastOwners_, {});
    unlikely_.clear();
}

jobject SnapshotMonitors::snapshotOf(jthread thread) const {
    jobject snapshot = java_.jni->CallStaticObjectMethod(type_.asClass(), create_, thread);
    // On a full heap the monitor is unknown, and the census goes on.
    java_.jni->ExceptionClear();
    return snapshot;
}

Slot SnapshotMonitors::meet(jthread thread) {
    const jvm::Jni jni = java_.jni;
    const jvm::LocalFrame frame(jni);
    --budget_;
    jobject snapshot = snapshotOf(thread);
    jobject object = snapshot == nullptr ? nullptr : jni->GetObjectField(snapshot, blocker_);
    const auto kind = object == nullptr ? BlockerKind::Park
                                        : BlockerKind{jni->GetIntField(snapshot, blockerKind_)};
    if (kind == BlockerKind::Park) {
        return 0;
    }
    const TextId type = symbols_.text(java_.jvmti.className(jni->GetObjectClass(object)));
    if (kind == BlockerKind::Waiting &&
        jni->IsInstanceOf(object, java_.thread.type.asClass()) == JNI_TRUE) {
        return meetPlatformJoin(resources_, java_.idOf(object), type);
    }
    const Slot slot = resources_.ofObject(object, wire::ResourceKind::Monitor, type);
    meetAgain(slot, kind == BlockerKind::Entering);
    return slot;
}

void SnapshotMonitors::meetAgain(Slot slot, bool entering) {
    resources_.entries().meet(slot);
    if (entering) {
        wanted_.try_emplace(slot);
    }
}

void SnapshotMonitors::suspect(std::int64_t thread, bool likely) {
    if (auto& suspects = likely ? likely_ : unlikely_; suspects.size() < snapshotsForOwners) {
        suspects.push_back(thread);
    }
}

void SnapshotMonitors::noteLocksOf(jthread thread, std::int64_t id) {
    const jvm::Jni jni = java_.jni;
    jobject snapshot = snapshotOf(thread);
    jobject locks = snapshot == nullptr ? nullptr : jni->GetObjectField(snapshot, locks_);
    for (jsize i = 0; locks != nullptr && i < java_.heap.length(locks); ++i) {
        const jvm::LocalFrame frame(jni);
        jobject lock = java_.heap.element(locks, i);
        const bool eliminated =
            jni->GetIntField(lock, jni.field(jni->GetObjectClass(lock), "typeOrdinal", "I")) != 0;
        jobject object = jni.objectField(lock, "obj", "Ljava/lang/Object;");
        // A thread in `Object.wait` lists the monitor that it has let go of.
        if (eliminated || object == nullptr ||
            java_.heap.same(object, jni->GetObjectField(snapshot, blocker_))) {
            continue;
        }
        const auto wanted = wanted_.find(resources_.findMonitor(object));
        if (wanted != wanted_.end() && wanted->second == 0) {
            wanted->second = id;
            lastOwners_.push_back(id);
            --ownersMissing_;
        }
    }
}

void SnapshotMonitors::findOwners(const std::function<jthread(std::int64_t)>& findThread) {
    ownersMissing_ = wanted_.size();
    likely_.insert(likely_.end(), unlikely_.begin(), unlikely_.end());
    for (std::size_t i = 0; i < likely_.size() && i < snapshotsForOwners && ownersMissing_ > 0;
         ++i) {
        const jvm::LocalFrame frame(java_.jni);
        if (jthread thread = findThread(likely_[i])) {
            noteLocksOf(thread, likely_[i]);
        }
    }
    // The owner of a monitor that is only waited on now is no longer looked for, so it is unknown.
    for (const Slot slot : std::exchange(lastWanted_, {})) {
        if (!wanted_.contains(slot) && resources_.entries().wasMet(slot) &&
            resources_.entries()[slot].kind == wire::ResourceKind::Monitor) {
            resources_.report(slot, {});
        }
    }
    for (const auto& [slot, owner] : wanted_) {
        resources_.report(
            slot, {.ownership = owner != 0 ? wire::Ownership::Held : wire::Ownership::Unknown,
                   .owner = owner});
        lastWanted_.push_back(slot);
    }
}

} // namespace loomglass::agent
