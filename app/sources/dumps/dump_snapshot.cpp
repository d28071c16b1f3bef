#include "app/sources/dumps/dump_snapshot.h"

#include "app/sources/dumps/blind_spots.h"
#include "app/sources/dumps/inference.h"
#include "app/sources/dumps/words.h"

#include <boost/unordered/unordered_flat_set.hpp>

namespace loomglass::dumps {
namespace {

struct BlockerKind {
    std::string_view classPart;
    ResourceKind kind;
};

constexpr auto blockerKinds = std::to_array<BlockerKind>({
    {".locks.ReentrantLock$", ResourceKind::Lock},
    {".locks.ReentrantReadWriteLock$", ResourceKind::ReadWriteLock},
    {".locks.StampedLock", ResourceKind::ReadWriteLock},
    {"Synchronizer$ConditionObject", ResourceKind::Condition},
    {".Semaphore$", ResourceKind::Semaphore},
    {".CountDownLatch$", ResourceKind::Latch},
    {"Future", ResourceKind::Future},
});

ResourceKind blockerKindOf(std::string_view type) {
    const auto known = std::ranges::find_if(blockerKinds, [&](const BlockerKind& each) {
        return type.starts_with("java.util.concurrent.") && contains(type, each.classPart);
    });
    return known == blockerKinds.end() ? ResourceKind::Other : known->kind;
}

class DumpFiller {
public:
    DumpFiller(const Dump& dump, Store& store, const Snapshot* previous)
        : dump_(dump),
          store_(store),
          draft_(store.draft()),
          previous_(previous),
          inference_(dump, draft_.symbols) {}

    void fill() {
        store_.clear();
        describeTarget();
        addContainers();
        if (previous_ != nullptr) {
            previous_->forEachThread(
                [&](ThreadIndex, const Thread& thread) { earlier_[thread.id] = &thread; });
        }
        boost::unordered_flat_set<ThreadId> seen(dump_.threads.size());
        for (const DumpThread& thread : dump_.threads) {
            if (seen.insert(thread.id).second) {
                addThread(thread);
            }
        }
        judgeBusyCarriers();
        addCarriers();
    }

private:
    void describeTarget() {
        const std::string_view version = dump_.version;
        draft_.target = {SourceKind::Dump, dump_.fileName, dump_.pid,
                         std::string(version.substr(0, version.find_first_not_of("0123456789."))),
                         javaFeatureOf(dump_)};
        draft_.target.limits = blindSpotsOf(dump_, inference_);
        draft_.census.unlisted = dump_.unlisted;
        draft_.time = dump_.time.value_or(WallTime{});
        if (previous_ != nullptr) {
            // `Thread.print` counts in seconds, and each moment needs a time of its own.
            draft_.time = std::max(draft_.time, previous_->time + Duration(1));
            draft_.now = previous_->now + (draft_.time - previous_->time) / tickLength;
        }
    }

    void addContainers() {
        TextMap<ContainerId> ids;
        for (const DumpContainer& each : dump_.containers) {
            ContainerId id = 0;
            if (each.name != "<root>") {
                id = draft_.containers.size();
                // Parents come first. Looking no further also rules out cycles.
                const auto parent = ids.find(each.parent);
                draft_.containers.append({store_.addText(each.name),
                                          parent == ids.end() ? 0 : parent->second, each.owner});
            }
            ids[each.name] = id;
            containers_.push_back(id);
        }
    }

    TextId typeText(std::string_view type) {
        const auto [entry, added] = types_.emplace(type, 0);
        return added ? entry->second = store_.addText(type) : entry->second;
    }

    ResourceId resourceFor(Wait wait) {
        const auto [entry, added] =
            resources_.emplace(std::pair(wait.object, wait.kind), draft_.resources.size());
        if (!added) {
            return entry->second;
        }
        const DumpObject& object = dump_.objects[wait.object];
        Resource resource{.type = typeText(object.type), .hash = object.hash};
        if (wait.kind == WaitKind::ClassInit) {
            resource.kind = ResourceKind::ClassInit;
            resource.label = std::exchange(resource.type, typeText("java.lang.Class"));
            resource.owner = inference_.initialiserOf(object.type);
        } else if (wait.kind == WaitKind::Enter) {
            resource.kind = ResourceKind::Monitor;
            resource.owner = object.disputed ? 0 : object.monitorOwner;
        } else if (wait.kind == WaitKind::ObjectWait) {
            resource.kind = ResourceKind::Condition;
        } else {
            resource.kind = blockerKindOf(object.type);
            resource.owner = object.lockOwner;
        }
        resource.ownership = resource.owner != 0 ? Ownership::Held : Ownership::Unknown;
        draft_.resources.append(std::move(resource));
        return entry->second;
    }

    void addThread(const DumpThread& from) {
        const Inference::Verdict verdict = inference_.judge(from);
        Thread thread{.id = from.id,
                      .stack = from.stack,
                      .name = from.name.empty() ? 0 : store_.addText(from.name),
                      .container = containers_.empty() ? 0 : containers_[from.container],
                      .waitsOn = from.wait.kind == WaitKind::None ? 0 : resourceFor(from.wait),
                      .firstSeen = draft_.now,
                      .since = draft_.now,
                      .kind = verdict.kind,
                      .state = stateOf(verdict.activity, store_.symbols().hintOf(from.stack),
                                       verdict.mounted),
                      .activity = verdict.activity,
                      .stackCut = from.stackCut,
                      .stackUnread = from.stackUnread};
        carryAges(thread);
        store_.add(thread);

        if (verdict.kind == ThreadKind::Carrier) {
            (inference_.isCarrying(from) ? busy_ : idle_).push_back(from.id);
            carrierIndexes_[from.id] = draft_.threads.size() - 1;
        } else if (verdict.mounted) {
            Carrier carrier{.id = from.carrier, .mounted = from.id};
            if (thread.state == ThreadState::Pinned) {
                inference_.explainPin(from, carrier);
            }
            draft_.carriers.push_back(carrier);
            const ThreadState state =
                thread.state == ThreadState::Io ? ThreadState::Running : thread.state;
            ThreadState& shared = carrierStates_.emplace(from.carrier, state).first->second;
            shared = shared == state ? state : ThreadState::Unknown;
        }
    }

    void carryAges(Thread& thread) const {
        const auto found = earlier_.find(thread.id);
        if (found == earlier_.end()) {
            return;
        }
        const Thread& before = *found->second;
        thread.firstSeen = before.firstSeen;
        const std::uint32_t hashBefore = previous_->resources[before.waitsOn].hash;
        const std::uint32_t hashNow = draft_.resources[thread.waitsOn].hash;
        if (before.stack == thread.stack && before.activity == thread.activity &&
            !thread.stackUnread && (hashBefore == hashNow || hashBefore == 0 || hashNow == 0)) {
            thread.since = before.since;
        }
    }

    /// A carrier is pinned or running as the thread on it is.
    void judgeBusyCarriers() {
        const auto unnamed = [&](ThreadId id) { return !carrierStates_.contains(id); };
        if (std::ranges::count_if(busy_, unnamed) !=
            std::ranges::count(draft_.carriers, 0, &Carrier::id)) {
            carrierStates_.erase(0);
        }
        for (const ThreadId id : busy_) {
            const auto known = carrierStates_.find(unnamed(id) ? 0 : id);
            Thread carrier = draft_.threads[carrierIndexes_[id]];
            carrier.state = known == carrierStates_.end() ? ThreadState::Unknown : known->second;
            store_.put(carrierIndexes_[id], carrier);
        }
    }

    /// So far there is an entry for each mounted thread, whose id is 0 if the dump names no
    /// carrier.
    void addCarriers() {
        std::vector<Carrier>& carriers = draft_.carriers;
        boost::unordered_flat_set<ThreadId> named;
        for (const Carrier& carrier : carriers) {
            named.insert(carrier.id);
        }
        const auto isNamed = [&](ThreadId id) { return named.contains(id); };
        std::erase_if(busy_, isNamed);
        std::erase_if(idle_, isNamed);
        const std::size_t unpaired = std::ranges::count(carriers, 0, &Carrier::id);
        if (unpaired == 1 && busy_.size() == 1) {
            std::ranges::find(carriers, 0, &Carrier::id)->id = busy_.front();
        }
        for (std::size_t i = unpaired; i < busy_.size(); ++i) {
            carriers.push_back({.id = unpaired == 0 ? busy_[i] : 0});
        }
        for (const ThreadId id : idle_) {
            carriers.push_back({.id = id});
        }
        addCarrierTimes();
    }

    void addCarrierTimes() {
        const boost::unordered_flat_map<ThreadId, Duration> cpu(dump_.cpuTimes.begin(),
                                                                dump_.cpuTimes.end());
        boost::unordered_flat_map<ThreadId, const Carrier*> before;
        if (previous_ != nullptr) {
            for (const Carrier& carrier : previous_->carriers) {
                before[carrier.mounted] = &carrier;
            }
        }
        for (Carrier& carrier : draft_.carriers) {
            if (const auto time = cpu.find(carrier.id); time != cpu.end()) {
                carrier.cpuTime = time->second;
            }
            const Carrier* earlier = carrier.mounted != 0 ? before[carrier.mounted] : nullptr;
            const bool stayed = earlier != nullptr && earlier->id == carrier.id;
            carrier.mountedSince = stayed ? earlier->mountedSince : draft_.now;
            if (stayed && carrier.cpuTime && earlier->cpuTime) {
                carrier.cpuSinceMounted =
                    earlier->cpuSinceMounted + *carrier.cpuTime - *earlier->cpuTime;
            }
        }
    }

    const Dump& dump_;
    Store& store_;
    Snapshot& draft_;
    const Snapshot* previous_;
    Inference inference_;
    std::vector<ContainerId> containers_;
    TextMap<TextId> types_;
    boost::unordered_flat_map<std::pair<std::uint32_t, WaitKind>, ResourceId> resources_;
    boost::unordered_flat_map<ThreadId, const Thread*> earlier_;
    /// Carriers with a thread on them, and without.
    std::vector<ThreadId> busy_;
    std::vector<ThreadId> idle_;
    boost::unordered_flat_map<ThreadId, ThreadIndex> carrierIndexes_;
    /// What the mounted threads make of their carriers; under 0, of those that are not named.
    boost::unordered_flat_map<ThreadId, ThreadState> carrierStates_;
};

} // namespace

SnapshotPtr snapshotOf(const Dump& dump, Store& store, const Snapshot* previous) {
    DumpFiller(dump, store, previous).fill();
    return store.publish();
}

} // namespace loomglass::dumps
