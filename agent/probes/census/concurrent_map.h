#pragma once

#include "agent/jvm/jni_heap.h"
#include "agent/probes/census/java_fields.h"

// Reads a ConcurrentHashMap through its fields. That takes no lock and allocates nothing in the
// target, and it finds every entry that stays in the map throughout, as the map's own iterator
// does.

namespace loomglass::agent {

/// Calls `visit(node)` for each entry in the bins from `first` to before `last`. It goes breadth
/// first, so that the cache misses of different bins overlap.
template <class Heap, class Visit>
void forEachNodeInBins(const Heap& heap, const MapFields& fields, typename Heap::Ref table,
                       std::size_t first, std::size_t last, Visit visit) {
    constexpr std::int32_t movedMark = -1;
    constexpr std::int32_t treeMark = -2;
    struct Pending {
        typename Heap::Ref node;
        std::size_t bin;
        std::size_t bins;
    };
    std::vector<Pending> pending;
    pending.reserve(2 * (last - first));
    const auto add = [&](typename Heap::Ref node, std::size_t bin, std::size_t bins) {
        if (node != nullptr) {
            heap.prefetch(node);
            pending.push_back({node, bin, bins});
        }
    };
    const std::size_t length = heap.length(table);
    for (std::size_t bin = first; bin < last; ++bin) {
        add(heap.element(table, bin), bin, length);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows while it is read.
    for (std::size_t i = 0; i < pending.size(); ++i) {
        const auto [node, bin, bins] = pending[i];
        const std::int32_t hash = heap.int32(node, fields.hash);
        if (hash >= 0) {
            visit(node);
            add(heap.object(node, fields.next), bin, bins);
        } else if (hash == movedMark) {
            const auto larger = heap.object(node, fields.nextTable);
            add(heap.element(larger, bin), bin, 2 * bins);
            add(heap.element(larger, bin + bins), bin + bins, 2 * bins);
        } else if (hash == treeMark) {
            add(heap.object(node, fields.firstOfTree), bin, bins);
        }
    }
}

inline constexpr std::size_t binsPerBatch = 256;
inline constexpr jint referencesPerBatch = 16 * binsPerBatch;

/// The references that `visit(node)` gets and makes are freed soon after.
template <class Visit>
void forEachNode(jvm::Jni jni, const jvm::JniHeap& heap, const MapFields& fields, jobject map,
                 Visit visit) {
    jobject table = heap.object(map, fields.table);
    const std::size_t bins = table == nullptr ? 0 : heap.length(table);
    for (std::size_t first = 0; first < bins; first += binsPerBatch) {
        const jvm::LocalFrame frame(jni, referencesPerBatch);
        forEachNodeInBins(heap, fields, table, first, std::min(first + binsPerBatch, bins), visit);
    }
}

/// The node whose key has this hash code and passes `fits(key)`, or null.
template <class Fits>
jobject findNode(const jvm::JniHeap& heap, const MapFields& fields, jobject map,
                 std::uint32_t hashCode, Fits fits) {
    jobject found = nullptr;
    if (jobject table = heap.object(map, fields.table)) {
        const std::size_t bin = (hashCode ^ hashCode >> 16) & (heap.length(table) - 1);
        forEachNodeInBins(heap, fields, table, bin, bin + 1, [&](jobject node) {
            found = fits(heap.object(node, fields.key)) ? node : found;
        });
    }
    return found;
}

} // namespace loomglass::agent
