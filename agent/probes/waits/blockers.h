#pragma once

#include "agent/hotspot/direct_heap.h"
#include "agent/probes/waits/resources.h"

#include <functional>

namespace loomglass::agent {

/// Reads what parked threads wait on: the locks, semaphores, latches and futures of
/// `java.util.concurrent`, through their fields, and any other park blocker by its class.
class Blockers {
public:
    Blockers(const JavaView& java, Resources& resources, SymbolTable& symbols)
        : java_(java), resources_(resources), symbols_(symbols) {}

    void beginCensus();

    /// Meets the blocker's resource, and reads its state if this census has not yet.
    Slot meet(jobject blocker);
    /// The same with no JNI, which is enough for all but a blocker's first waiter; else 0.
    /// `previous` is what this thread waited on in the last census.
    Slot meet(const hotspot::DirectHeap& heap, hotspot::DirectHeap::Ref blocker, Slot previous);

    /// Marks the latch on which other threads join this virtual thread.
    void meetJoined(jobject terminationLatch, std::int64_t thread);

    /// A read lock names its first holder only; the others have a thread-local count. This looks
    /// for those among threads that wait for a lock, since only they can close a cycle.
    bool lacksReaders() const { return !shortOfReaders_.empty(); }
    void findReadersAmong(std::span<const std::int64_t> ids,
                          const std::function<jthread(std::int64_t)>& findThread);

private:
    /// The fields of a class of blockers. Those that it lacks are null.
    struct Type {
        jvm::WeakRef type;
        TextId name = 0;
        wire::ResourceKind kind = wire::ResourceKind::Other;
        jfieldID state = nullptr;
        bool stateIsLong = false;
        jfieldID owner = nullptr;
        jfieldID head = nullptr;
        jfieldID next = nullptr;
        jfieldID waiter = nullptr;
    };

    struct ReadLock {
        Slot slot;
        jvm::GlobalRef holds;
        wire::ResourceT facts;
    };

    const Type& typeOf(jobject blocker);
    Type describe(jclass type) const;
    void report(Slot slot, jobject blocker, const Type& type);
    std::vector<std::int64_t> queueOf(jobject blocker, const Type& type) const;
    void noteReaders(Slot slot, jobject lock, wire::ResourceT& facts);
    bool holdsReadLock(jthread thread, jobject holds) const;

    const JavaView& java_;
    Resources& resources_;
    SymbolTable& symbols_;
    std::vector<Type> types_;
    std::vector<ReadLock> shortOfReaders_;
};

} // namespace loomglass::agent
