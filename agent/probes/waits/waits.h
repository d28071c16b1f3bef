#pragma once

#include "agent/probes/census/thread_table.h"
#include "agent/probes/waits/blockers.h"
#include "agent/probes/waits/snapshot_monitors.h"
#include "agent/probes/waits/sockets.h"
#include "agent/probes/waits/vm_monitors.h"

namespace loomglass::agent {

struct Context;

/// Says what each thread waits on, from whichever source knows that on this JDK.
class Waits {
public:
    /// `metadata` is null if the VM's internals are out of bounds.
    Waits(const Context& context, const JavaView& java, SymbolTable& symbols, Resources& resources,
          const hotspot::Metadata* metadata);

    void beginCensus(std::vector<VmMonitors::Host> hosts);

    /// Each sets `seen.resource`. `before` is the thread's row from the last census, if it has one.
    /// This one says whether it could do without JNI.
    bool observe(const hotspot::DirectHeap& heap, hotspot::DirectHeap::Ref blocker,
                 const ThreadTable::Row* before, Observation& seen);
    /// `host` is the `JavaThread*` that the thread is on, or 0. A thread that turns out to wait for
    /// a class gets that as its activity.
    void observe(jthread thread, jobject blocker, hotspot::Address host,
                 const ThreadTable::Row* before, Observation& seen);

    /// Notes threads that may hold what others want.
    void noteHolder(const Observation& seen, bool holdsMonitor);
    void meetJoined(jobject terminationLatch, std::int64_t thread) {
        blockers_.meetJoined(terminationLatch, thread);
    }

    void findOwners(const std::function<jthread(std::int64_t)>& findThread);

private:
    bool keepResource(const ThreadTable::Row* before, Observation& seen);

    Resources& resources_;
    Blockers blockers_;
    Sockets sockets_;
    std::optional<VmMonitors> vmMonitors_;
    std::optional<SnapshotMonitors> snapshotMonitors_;
    std::vector<std::int64_t> lockWaiters_;
};

} // namespace loomglass::agent
