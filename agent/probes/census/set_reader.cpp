#include "agent/probes/census/set_reader.h"

#include "agent/probes/census/concurrent_map.h"

namespace loomglass::agent {

using hotspot::DirectHeap;

SetReader::SetReader(const JavaView& java, jvm::Collections& collections, Ledger& ledger,
                     Waits& waits, TracedThreads& traced, SelfCheck& selfCheck, Means means)
    : java_(java),
      collections_(collections),
      ledger_(ledger),
      waits_(waits),
      traced_(traced),
      selfCheck_(selfCheck),
      means_(means) {
    while (means.direct != nullptr && handovers_.size() < 2 * binsPerBatch) {
        handovers_.push_back(java.jni->NewLocalRef(java.thread.type.get()));
    }
}

// Each step fetches what the next one will read, for the whole batch. Waiting for memory is most of
// what a census costs, and this way the waits overlap.
template <class Heap>
std::vector<SetReader::Member<typename Heap::Ref>>
SetReader::gather(const Heap& heap, typename Heap::Ref table, std::size_t first,
                  std::size_t last) const {
    constexpr std::size_t threadBytes = 192;
    std::vector<Member<typename Heap::Ref>> members;
    members.reserve(last - first);
    forEachNodeInBins(heap, java_.map, table, first, last, [&](auto node) {
        heap.prefetch(members.emplace_back(heap.object(node, java_.map.key)).thread, 0,
                      threadBytes);
    });
    // An executor of platform threads has a set too.
    std::erase_if(members, [&](const auto& member) {
        return heap.object(member.thread, java_.thread.holder) != nullptr;
    });
    if (means_.frozen != nullptr) {
        for (auto& member : members) {
            if (!ledger_.mounts.inUse() ||
                !ledger_.mounts.hasRested(heap.int64(member.thread, java_.thread.id))) {
                heap.prefetch(member.continuation =
                                  means_.frozen->continuationOf(heap, member.thread));
            }
            if constexpr (std::is_same_v<Heap, DirectHeap>) {
                heap.prefetch(heap.object(member.thread, java_.thread.name));
                heap.prefetch(heap.object(member.thread, java_.thread.parkBlocker));
            }
        }
        for (auto& member : members) {
            if (member.continuation != nullptr) {
                heap.prefetch(member.chunk = means_.frozen->topChunk(heap, member.continuation));
            }
            if constexpr (std::is_same_v<Heap, DirectHeap>) {
                heap.prefetchText(heap.object(member.thread, java_.thread.name));
            }
        }
    }
    return members;
}

template <class Heap, class Read>
bool SetReader::forEachPrefetched(const Heap& heap,
                                  std::span<const Member<typename Heap::Ref>> members,
                                  Read read) const {
    constexpr std::size_t ahead = 3;
    for (std::size_t i = 0; i < members.size() + ahead; ++i) {
        if (i < members.size() && members[i].chunk != nullptr) {
            means_.frozen->prefetchFrames(heap, members[i].chunk);
        }
        if (i >= ahead && !read(members[i - ahead])) {
            return false;
        }
    }
    return true;
}

void SetReader::readMap(jobject map, Slot container, const std::function<void(double)>& progress) {
    constexpr std::size_t binsPerReport = 1U << 17;
    jobject table = java_.heap.object(map, java_.map.table);
    const std::size_t bins = table == nullptr ? 0 : java_.heap.length(table);
    for (std::size_t first = 0; first < bins; first += binsPerBatch) {
        const std::size_t last = std::min(first + binsPerBatch, bins);
        if (means_.direct == nullptr || !readBatchDirectly(table, first, last, container)) {
            const jvm::LocalFrame frame(java_.jni, referencesPerBatch);
            const auto members = gather(java_.heap, table, first, last);
            forEachPrefetched(java_.heap, members, [&](const Member<jobject>& member) {
                if (!readThroughJni(member, container)) {
                    leaveOver(member.thread, container);
                }
                return true;
            });
        }
        ledger_.threads.flushIfFull();
        if (last % binsPerReport == 0) {
            progress(static_cast<double>(last) / static_cast<double>(bins));
        }
    }
}

/// False if it had to stop early. JNI then does the rest of the batch.
bool SetReader::readBatchDirectly(jobject table, std::size_t first, std::size_t last,
                                  Slot container) {
    std::size_t handedOver = 0;
    bool whole = false;
    {
        const auto noCollection = collections_.holdOff();
        if (collections_.mustLetGo()) {
            return false;
        }
        const auto members = gather(*means_.direct, DirectHeap::resolve(table), first, last);
        whole =
            forEachPrefetched(*means_.direct, members, [&](const Member<DirectHeap::Ref>& member) {
                if (collections_.mustLetGo() || handedOver == handovers_.size()) {
                    return false;
                }
                if (!readDirectly(member, container)) {
                    DirectHeap::assign(handovers_[handedOver++], member.thread);
                }
                return true;
            });
    }
    for (jthread thread : std::span(handovers_).first(handedOver)) {
        readThread(thread, container);
    }
    return whole;
}

template <class Heap>
FrozenReader::Reading<typename Heap::Ref>
SetReader::look(const Heap& heap, const Member<typename Heap::Ref>& member, Slot slot) {
    if (member.continuation != nullptr) {
        return means_.frozen->read(heap, member.thread, member.continuation);
    }
    // A thread is woken, interrupted and renamed without being mounted, so only its stack is known.
    const VirtualThreadFields& fields = *java_.virtualThread;
    const wire::Activity activity = fields.activityOf(heap.int32(member.thread, fields.state));
    const auto blocker = heap.object(member.thread, java_.thread.parkBlocker);
    const ThreadTable::Row& row = ledger_.threads[slot];
    if (slot == 0 || activity == wire::Activity::Running || !ledger_.mounts.hasRested(row.key)) {
        return means_.frozen->read(heap, member.thread);
    }
    ++restedCount_;
    return {FrozenReader::Outcome::Read, activity, blocker, row.fingerprint,
            ledger_.symbols.stacks[row.stack]};
}

template <class Heap>
Observation SetReader::observationOf(const Heap& heap, typename Heap::Ref thread, std::int64_t id,
                                     Slot container,
                                     const FrozenReader::Reading<typename Heap::Ref>& reading) {
    const std::uint32_t collections = means_.frozen->collectionCount();
    return {.id = id,
            .name = heap.text(heap.object(thread, java_.thread.name), maxNameLength, name_),
            .frames = reading.frames,
            .container = container,
            .fingerprint = reading.fingerprint,
            .fingerprintDecides = !means_.staleFingerprints &&
                                  means_.quietCollectionCount.value_or(collections) == collections,
            .activity = reading.activity};
}

bool SetReader::readDirectly(const Member<DirectHeap::Ref>& member, Slot container) {
    const DirectHeap& heap = *means_.direct;
    const std::int64_t id = DirectHeap::int64(member.thread, java_.thread.id);
    const Slot slot = ledger_.threads.find(id);
    if (ledger_.threads.wasMet(slot)) {
        return true;
    }
    if (heap.object(member.thread, java_.thread.scopes) != nullptr ||
        heap.object(member.thread, java_.virtualThread->termination) != nullptr) {
        return false;
    }
    const auto reading = look(heap, member, slot);
    if (reading.outcome != FrozenReader::Outcome::Read) {
        return reading.outcome == FrozenReader::Outcome::Ended;
    }
    Observation seen = observationOf(heap, member.thread, id, container, reading);
    if (!waits_.observe(heap, reading.blocker, slot != 0 ? &ledger_.threads[slot] : nullptr,
                        seen)) {
        return false;
    }
    record(slot, seen, reading.holdsMonitor);
    return true;
}

bool SetReader::readThroughJni(const Member<jobject>& member, Slot container) {
    const jvm::JniHeap& heap = java_.heap;
    const std::int64_t id = java_.idOf(member.thread);
    const Slot slot = ledger_.threads.find(id);
    if (ledger_.threads.wasMet(slot)) {
        return true;
    }
    if (means_.frozen == nullptr) {
        return false;
    }
    const auto reading = look(heap, member, slot);
    if (reading.outcome != FrozenReader::Outcome::Read) {
        return reading.outcome == FrozenReader::Outcome::Ended;
    }
    Observation seen = observationOf(heap, member.thread, id, container, reading);
    waits_.observe(member.thread, reading.blocker, 0, slot != 0 ? &ledger_.threads[slot] : nullptr,
                   seen);
    ledger_.containers.meetScopesOf(member.thread);
    if (jobject latch = heap.object(member.thread, java_.virtualThread->termination)) {
        waits_.meetJoined(latch, id);
    }
    record(slot, seen, reading.holdsMonitor);
    return true;
}

void SetReader::record(Slot slot, const Observation& seen, bool holdsMonitor) {
    const std::uint32_t stacksBefore = ledger_.symbols.stacks.count();
    ledger_.threads.observe(slot, seen);
    waits_.noteHolder(seen, holdsMonitor);
    // A row has no room to say either.
    if (holdsMonitor || seen.frames.size() > maxStackDepth) {
        ledger_.mounts.readAgain(seen.id);
    }
    selfCheck_.consider(seen.id, ledger_.symbols.stacks.count() != stacksBefore);
}

void SetReader::readThread(jthread thread, Slot container) {
    const jvm::LocalFrame frame(java_.jni);
    if (!readThroughJni({thread}, container)) {
        leaveOver(thread, container);
    }
}

void SetReader::leaveOver(jthread thread, Slot container) {
    leftovers_.push_back({{java_.jni, thread}, container});
    if (leftovers_.size() >= 4 * JvmtiStacks::batchSize) {
        readLeftovers();
    }
}

bool SetReader::readLeftovers() {
    const std::vector<Leftover> leftovers = std::exchange(leftovers_, {});
    std::vector<jthread> restless;
    for (const auto& [reference, container] : leftovers) {
        const jvm::LocalFrame frame(java_.jni);
        jthread thread = reference.get();
        if (!readThroughJni({thread}, container)) {
            restless.push_back(thread);
        }
    }
    traced_.observe(restless);
    return !leftovers.empty();
}

} // namespace loomglass::agent
