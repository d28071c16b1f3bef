#include "agent/probes/waits/waits.h"

#include "agent/probes/probe.h"
#include "agent/server/log.h"

namespace loomglass::agent {
namespace {

using wire::Activity;

bool isAtMonitor(Activity activity) {
    return activity == Activity::Blocked || activity == Activity::Waiting ||
           activity == Activity::WaitingTimed;
}

/// A thread that has been woken has not yet left its park.
bool isInPark(Activity activity) {
    return activity == Activity::Parked || activity == Activity::ParkedTimed ||
           activity == Activity::Queued;
}

} // namespace

Waits::Waits(const Context& context, const JavaView& java, SymbolTable& symbols,
             Resources& resources, const hotspot::Metadata* metadata)
    : resources_(resources),
      blockers_(java, resources, symbols),
      sockets_(java, resources, symbols) {
    try {
        if (metadata != nullptr) {
            vmMonitors_.emplace(java, resources, symbols, context.structs, *metadata,
                                !context.release.monitorsPin());
        }
        if (context.release.hasThreadSnapshots()) {
            snapshotMonitors_.emplace(java, resources, symbols);
        }
    } catch (const std::runtime_error& error) {
        logWarning(std::string("Monitors are unknown: ") + error.what());
    }
}

void Waits::beginCensus(std::vector<VmMonitors::Host> hosts) {
    lockWaiters_.clear();
    blockers_.beginCensus();
    sockets_.beginCensus();
    if (vmMonitors_) {
        vmMonitors_->beginCensus(std::move(hosts));
    }
    if (snapshotMonitors_) {
        snapshotMonitors_->beginCensus();
    }
}

bool Waits::keepResource(const ThreadTable::Row* before, Observation& seen) {
    if (before == nullptr || before->resource == 0 || seen.fingerprint == 0 ||
        before->fingerprint != seen.fingerprint) {
        return false;
    }
    const wire::ResourceKind kind = resources_.entries()[before->resource].kind;
    if (kind == wire::ResourceKind::Monitor && snapshotMonitors_) {
        snapshotMonitors_->meetAgain(before->resource, seen.activity == Activity::Blocked);
    } else if (kind == wire::ResourceKind::Socket) {
        resources_.entries().meet(before->resource);
    } else {
        return false;
    }
    seen.resource = before->resource;
    return true;
}

bool Waits::observe(const hotspot::DirectHeap& heap, hotspot::DirectHeap::Ref blocker,
                    const ThreadTable::Row* before, Observation& seen) {
    if (isAtMonitor(seen.activity)) {
        return keepResource(before, seen) || !snapshotMonitors_ || !snapshotMonitors_->hasBudget();
    }
    if (blocker != nullptr) {
        seen.resource = blockers_.meet(heap, blocker, before != nullptr ? before->resource : 0);
        return seen.resource != 0;
    }
    return !sockets_.isPolling(seen.id) || keepResource(before, seen);
}

void Waits::observe(jthread thread, jobject blocker, hotspot::Address host,
                    const ThreadTable::Row* before, Observation& seen) {
    if (isInPark(seen.activity) && blocker != nullptr) {
        seen.resource = blockers_.meet(blocker);
    } else if (isInPark(seen.activity) && sockets_.isPolling(seen.id)) {
        seen.resource = keepResource(before, seen) ? seen.resource : sockets_.meet(seen.id);
    } else if (isAtMonitor(seen.activity) && snapshotMonitors_) {
        if (!keepResource(before, seen) && snapshotMonitors_->hasBudget()) {
            seen.resource = snapshotMonitors_->meet(thread);
        }
    } else if (host != 0 && vmMonitors_ && isAtMonitor(seen.activity)) {
        seen.resource = vmMonitors_->meetMonitor(host, seen.activity == Activity::Blocked);
    } else if (host != 0 && vmMonitors_ && seen.activity == Activity::Running) {
        seen.resource = vmMonitors_->meetClassInit(host);
        seen.activity = seen.resource != 0 ? Activity::AwaitingClass : seen.activity;
    }
}

void Waits::noteHolder(const Observation& seen, bool holdsMonitor) {
    constexpr std::size_t mostLockWaiters = 2000;
    if (holdsMonitor && snapshotMonitors_) {
        snapshotMonitors_->suspect(seen.id, !isAtMonitor(seen.activity));
    }
    if (seen.resource != 0 && lockWaiters_.size() < mostLockWaiters) {
        using enum wire::ResourceKind;
        const wire::ResourceKind kind = resources_.entries()[seen.resource].kind;
        if (kind == Lock || kind == ReadWriteLock || kind == Monitor || kind == Join ||
            kind == ClassInit) {
            lockWaiters_.push_back(seen.id);
        }
    }
}

void Waits::findOwners(const std::function<jthread(std::int64_t)>& findThread) {
    if (snapshotMonitors_) {
        snapshotMonitors_->findOwners(findThread);
    }
    if (blockers_.lacksReaders()) {
        blockers_.findReadersAmong(lockWaiters_, findThread);
    }
}

} // namespace loomglass::agent
