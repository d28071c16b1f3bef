#pragma once

#include "agent/probes/census/self_check.h"
#include "agent/probes/census/traced_threads.h"

namespace loomglass::agent {

/// Observes the virtual threads of containers, each in the cheapest way that works for it: with
/// plain loads, else from its chunks through JNI, else through JVMTI.
class SetReader {
public:
    /// What the fast ways need. `frozen` is null where only JVMTI may be used, and `direct` where
    /// the collector allows no plain loads.
    struct Means {
        FrozenReader* frozen = nullptr;
        const hotspot::DirectHeap* direct = nullptr;
        /// The count of collections at the last census; while it stands, only running changes a
        /// stack. Nothing if that census is too long ago to assume that a thread has stayed.
        std::optional<std::uint32_t> quietCollectionCount;
        /// Some rows were kept unread, and have fingerprints from before any number of collections.
        bool staleFingerprints = false;
    };

    /// Lives for one census, within one local frame.
    SetReader(const JavaView& java, jvm::Collections& collections, Ledger& ledger, Waits& waits,
              TracedThreads& traced, SelfCheck& selfCheck, Means means);

    /// `progress` takes the share of the map that is done.
    void readMap(jobject map, Slot container, const std::function<void(double)>& progress);
    void readThread(jthread thread, Slot container);
    /// Comes back to the threads that would not hold still. Says whether there were any.
    bool readLeftovers();
    /// Threads whose stack was not read, since they have not been mounted.
    std::uint64_t restedCount() const { return restedCount_; }

private:
    template <class Ref>
    struct Member {
        Ref thread;
        /// Null unless it has been fetched.
        Ref continuation = nullptr;
        Ref chunk = nullptr;
    };

    struct Leftover {
        jvm::GlobalRef thread;
        Slot container;
    };

    template <class Heap>
    std::vector<Member<typename Heap::Ref>> gather(const Heap& heap, typename Heap::Ref table,
                                                   std::size_t first, std::size_t last) const;
    template <class Heap, class Read>
    bool forEachPrefetched(const Heap& heap, std::span<const Member<typename Heap::Ref>> members,
                           Read read) const;
    template <class Heap>
    FrozenReader::Reading<typename Heap::Ref>
    look(const Heap& heap, const Member<typename Heap::Ref>& member, Slot slot);
    template <class Heap>
    Observation observationOf(const Heap& heap, typename Heap::Ref thread, std::int64_t id,
                              Slot container,
                              const FrozenReader::Reading<typename Heap::Ref>& reading);

    bool readBatchDirectly(jobject table, std::size_t first, std::size_t last, Slot container);
    bool readDirectly(const Member<hotspot::DirectHeap::Ref>& member, Slot container);
    bool readThroughJni(const Member<jobject>& member, Slot container);
    void leaveOver(jthread thread, Slot container);
    void record(Slot slot, const Observation& seen, bool holdsMonitor);

    const JavaView& java_;
    jvm::Collections& collections_;
    Ledger& ledger_;
    Waits& waits_;
    TracedThreads& traced_;
    SelfCheck& selfCheck_;
    Means means_;
    /// Local references that take threads from plain loads over to JNI.
    std::vector<jobject> handovers_;
    std::vector<Leftover> leftovers_;
    std::string name_;
    std::uint64_t restedCount_ = 0;
};

} // namespace loomglass::agent
