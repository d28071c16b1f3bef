#pragma once

#include "agent/hotspot/chunk_walker.h"
#include "agent/jvm/collections.h"
#include "agent/probes/census/java_view.h"
#include "agent/probes/census/thread_table.h"

#include <bit>

namespace loomglass::agent {

/// Reads unmounted virtual threads while they are free to resume at any moment.
///
/// It copies the thread's chunks, sees that the thread is still unmounted, and then compares the
/// copy with the chunks. Only a copy that passes is walked.
class FrozenReader {
public:
    enum class Outcome { Read, Ended, Unsteady };

    template <class Ref>
    struct Reading {
        Outcome outcome = Outcome::Unsteady;
        wire::Activity activity = wire::Activity::Unknown;
        Ref blocker = nullptr;
        std::uint32_t fingerprint = 0;
        /// They last until the next reading.
        std::span<const FrameId> frames;
        bool holdsMonitor = false;
    };

    FrozenReader(const JavaView& java, const hotspot::VmStructs& structs,
                 const hotspot::Metadata& metadata, const jvm::Collections& collections,
                 hotspot::ChunkWalker::InternFrame intern)
        : java_(java),
          chunk_(java.jni, java.unsafe),
          walker_(structs, metadata, std::move(intern)),
          collections_(collections),
          collectionCount_(reinterpret_cast<const std::uint32_t*>(
              structs.staticValue<hotspot::Address>("Universe::_collectedHeap") +
              structs["CollectedHeap::_total_collections"])),
          wordsOffset_(metadata.instanceSize(
              metadata.holderOf(hotspot::Metadata::methodOf(chunk_.someMethod)))) {}

    /// Redefined methods are freed without a pause.
    void beginCensus() { walker_.forgetAddresses(); }
    /// Counts collections, also between censuses.
    std::uint32_t collectionCount() const {
        return __atomic_load_n(collectionCount_, __ATOMIC_ACQUIRE);
    }

    template <class Heap>
    typename Heap::Ref continuationOf(const Heap& heap, typename Heap::Ref thread) const {
        return heap.object(thread, java_.virtualThread->continuation);
    }

    template <class Heap>
    typename Heap::Ref topChunk(const Heap& heap, typename Heap::Ref continuation) const {
        return heap.object(continuation, chunk_.tail);
    }

    template <class Heap>
    void prefetchFrames(const Heap& heap, typename Heap::Ref chunk) const {
        constexpr std::int32_t mostWords = 512;
        const std::int32_t sp = heap.int32(chunk, chunk_.sp);
        const std::int32_t words = std::clamp(heap.int32(chunk, chunk_.size) - sp, 0, mostWords);
        heap.prefetch(chunk, offsetOfFrames(sp), (words + 8) * sizeof(hotspot::Address));
    }

    template <class Heap>
    Reading<typename Heap::Ref> read(const Heap& heap, typename Heap::Ref thread) {
        return read(heap, thread, continuationOf(heap, thread));
    }

    template <class Heap>
    Reading<typename Heap::Ref> read(const Heap& heap, typename Heap::Ref thread,
                                     typename Heap::Ref continuation) {
        const VirtualThreadFields& fields = *java_.virtualThread;
        const std::uint64_t epoch = unloadingEpoch();
        const std::int32_t state = heap.int32(thread, fields.state);
        const auto steady = [&] { return heap.int32(thread, fields.state) == state; };
        const wire::Activity activity = fields.activityOf(state);
        if (activity == wire::Activity::Running) {
            return {state == fields.terminated ? Outcome::Ended : Outcome::Unsteady};
        }
        stack_.clear();
        if (activity == wire::Activity::New) {
            return {Outcome::Read, activity};
        }

        const auto blocker = heap.object(thread, java_.thread.parkBlocker);
        if (!copyChunks(heap, continuation) || !steady() ||
            !chunksAreUnchanged(heap, continuation) ||
            !heap.same(blocker, heap.object(thread, java_.thread.parkBlocker)) || !steady()) {
            return {};
        }
        // Until the next collection, nothing that the copy points to can have been unloaded.
        if (std::exchange(walkerEpoch_, epoch) != epoch) {
            walker_.forgetAddresses();
        }
        if (!walkCopy() || unloadingEpoch() != epoch) {
            return {};
        }
        return {Outcome::Read, activity,        blocker,
                fingerprint(), stack_.frames(), stack_.holdsMonitor()};
    }

private:
    struct Extent {
        std::int32_t sp = 0;
        std::int32_t bottom = 0;
        std::int32_t size = 0;

        bool empty() const { return sp >= bottom; }
        std::size_t words() const { return size - sp + hotspot::wordsBelowSp; }
        bool operator==(const Extent&) const = default;
    };

    /// A thread with more than this is left to JVMTI.
    static constexpr std::size_t maxWords = 1U << 20;
    static constexpr std::size_t maxChunks = 2048;

    /// Changes before anything is unloaded. Some collections on demand post no JVMTI event.
    std::uint64_t unloadingEpoch() const { return collections_.edges() + collectionCount(); }

    std::size_t offsetOfFrames(std::int32_t sp) const {
        return wordsOffset_ + (sp - hotspot::wordsBelowSp) * sizeof(hotspot::Address);
    }

    template <class Heap>
    Extent extentOf(const Heap& heap, typename Heap::Ref chunk) const {
        const std::int32_t size = heap.int32(chunk, chunk_.size);
        const std::int32_t bottom = heap.int32(chunk, chunk_.bottom);
        return {heap.int32(chunk, chunk_.sp), chunk_.bottomIsArgumentSize ? size - bottom : bottom,
                size};
    }

    template <class Heap>
    bool copyChunks(const Heap& heap, typename Heap::Ref continuation) {
        extents_.clear();
        used_ = 0;
        for (auto chunk = topChunk(heap, continuation); chunk != nullptr;
             chunk = heap.object(chunk, chunk_.parent)) {
            const Extent extent = extents_.emplace_back(extentOf(heap, chunk));
            if (extents_.size() > maxChunks) {
                return false;
            }
            if (extent.empty()) {
                continue;
            }
            if (extent.sp < hotspot::wordsBelowSp || extent.bottom > extent.size ||
                used_ + extent.words() > maxWords) {
                return false;
            }
            if (words_.size() < used_ + extent.words()) {
                words_.resize(2 * (used_ + extent.words()));
            }
            heap.copy(chunk, offsetOfFrames(extent.sp),
                      std::as_writable_bytes(std::span(words_).subspan(used_, extent.words())));
            used_ += extent.words();
        }
        // Keeps the copy's loads before those that check it.
        std::atomic_thread_fence(std::memory_order_acquire);
        return used_ != 0;
    }

    template <class Heap>
    bool chunksAreUnchanged(const Heap& heap, typename Heap::Ref continuation) const {
        auto chunk = topChunk(heap, continuation);
        std::size_t start = 0;
        for (const Extent& extent : extents_) {
            if (chunk == nullptr || extentOf(heap, chunk) != extent) {
                return false;
            }
            if (!extent.empty()) {
                if (!heap.holds(chunk, offsetOfFrames(extent.sp),
                                std::as_bytes(std::span(words_).subspan(start, extent.words())))) {
                    return false;
                }
                start += extent.words();
            }
            chunk = heap.object(chunk, chunk_.parent);
        }
        std::atomic_thread_fence(std::memory_order_acquire);
        return chunk == nullptr;
    }

    bool walkCopy();
    std::uint32_t fingerprint() const;

    const JavaView& java_;
    const ChunkFields chunk_;
    hotspot::ChunkWalker walker_;
    const jvm::Collections& collections_;
    const std::uint32_t* collectionCount_;
    const std::size_t wordsOffset_;
    std::uint64_t walkerEpoch_ = 0;

    std::vector<Extent> extents_;
    std::vector<hotspot::Address> words_;
    std::size_t used_ = 0;
    hotspot::WalkedStack stack_{maxStackDepth};
};

} // namespace loomglass::agent
