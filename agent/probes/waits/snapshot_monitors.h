#pragma once

#include "agent/probes/waits/resources.h"

#include <functional>

namespace loomglass::agent {

/// Monitors as `jdk.internal.vm.ThreadSnapshot` shows them, from JDK 25 on. It is the only source
/// for unmounted threads, and dear: a census takes a limited number, and the rest stay unknown
/// until a later one gets to them.
class SnapshotMonitors {
public:
    SnapshotMonitors(const JavaView& java, Resources& resources, SymbolTable& symbols);

    void beginCensus();
    bool hasBudget() const { return budget_ > 0; }

    /// The monitor that the thread is entering or waiting on; 0 if there is none by now.
    Slot meet(jthread thread);
    /// For a thread that has not moved since it was found at this monitor.
    void meetAgain(Slot slot, bool entering);

    /// Notes a thread with a `synchronized` frame. One that is itself at a monitor is less likely.
    void suspect(std::int64_t thread, bool likely);
    /// Asks the suspects until every monitor that somebody wants has its owner.
    void findOwners(const std::function<jthread(std::int64_t)>& findThread);

private:
    jobject snapshotOf(jthread thread) const;
    void noteLocksOf(jthread thread, std::int64_t id);

    const JavaView& java_;
    Resources& resources_;
    SymbolTable& symbols_;
    jvm::GlobalRef type_;
    jmethodID create_;
    jfieldID blocker_;
    jfieldID blockerKind_;
    jfieldID locks_;

    int budget_ = 0;
    /// The monitors that somebody is entering, with their owners so far.
    boost::unordered_flat_map<Slot, std::int64_t> wanted_;
    std::size_t ownersMissing_ = 0;
    std::vector<std::int64_t> likely_;
    std::vector<std::int64_t> unlikely_;
    /// Owners seldom change in a hang, so they are asked first the next time.
    std::vector<std::int64_t> lastOwners_;
    std::vector<Slot> lastWanted_;
};

} // namespace loomglass::agent
