#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace loomglass::agent {

/// A position that the agent and its clients share. 0 is none.
using Slot = std::uint32_t;

/// Entries that keep their slot for as long as every census meets them. `Entry` has a `key`, which
/// need not be unique. Consecutive keys, as thread ids are, stay close together in memory.
template <class Entry>
class SlotTable {
public:
    SlotTable() { grow(); }

    Entry& operator[](Slot slot) { return cell(slot).entry; }
    std::size_t size() const { return size_; }

    template <class Fits>
    Slot find(std::uint64_t key, Fits fits) {
        Slot slot = buckets_[bucketOf(key)];
        while (slot != 0 && (keyOf(slot) != key || !fits(cell(slot).entry))) {
            slot = cell(slot).next;
        }
        return slot;
    }
    Slot find(std::uint64_t key) {
        return find(key, [](const Entry&) { return true; });
    }

    /// The entry has not been met yet.
    Slot add(Entry entry) {
        if (++size_ > buckets_.size()) {
            rehash();
        }
        const Slot slot = free_ != 0 ? std::exchange(free_, cell(free_).next) : grow();
        cell(slot) = {std::move(entry), 0, round_ - 2};
        link(slot);
        return slot;
    }

    void beginCensus() {
        round_ += 2;
        met_ = 0;
    }
    bool wasMet(Slot slot) { return cell(slot).round == round_; }
    /// Says whether this is the first time in this census.
    bool meet(Slot slot) {
        const bool first = std::exchange(cell(slot).round, round_) != round_;
        met_ += first ? 1 : 0;
        return first;
    }

    /// Frees what this census has not met, calling `onDrop(slot)` for each.
    template <class OnDrop>
    void sweep(OnDrop onDrop) {
        for (Slot slot = end_ - 1; slot > 0 && size_ > met_; --slot) {
            if (cell(slot).round != unused && !wasMet(slot)) {
                onDrop(slot);
                drop(slot);
            }
        }
    }

    template <class Visit>
    void forEach(Visit visit) {
        for (Slot slot = 1; slot < end_; ++slot) {
            if (cell(slot).round != unused) {
                visit(slot, cell(slot).entry);
            }
        }
    }

private:
    /// Rounds are odd, so they never come to this.
    static constexpr std::uint32_t unused = 0;
    static constexpr Slot pageLength = 1024;

    struct Cell {
        Entry entry{};
        /// In its bucket, or in the free list.
        Slot next = 0;
        std::uint32_t round = unused;
    };

    Cell& cell(Slot slot) { return (*pages_[slot / pageLength])[slot % pageLength]; }
    std::uint64_t keyOf(Slot slot) { return cell(slot).entry.key; }
    std::size_t bucketOf(std::uint64_t key) const {
        return (key + (key >> bucketBits_) + (key >> 2 * bucketBits_)) & (buckets_.size() - 1);
    }

    Slot grow() {
        if (end_ % pageLength == 0) {
            pages_.push_back(std::make_unique<std::array<Cell, pageLength>>());
        }
        return end_++;
    }

    void link(Slot slot) { cell(slot).next = std::exchange(buckets_[bucketOf(keyOf(slot))], slot); }

    void drop(Slot slot) {
        Slot* link = &buckets_[bucketOf(keyOf(slot))];
        while (*link != slot) {
            link = &cell(*link).next;
        }
        *link = cell(slot).next;
        cell(slot) = {.next = std::exchange(free_, slot)};
        --size_;
    }

    void rehash() {
        buckets_.assign(std::size_t{1} << ++bucketBits_, 0);
        forEach([&](Slot slot, const Entry&) { link(slot); });
    }

    std::vector<std::unique_ptr<std::array<Cell, pageLength>>> pages_;
    int bucketBits_ = 10;
    std::vector<Slot> buckets_ = std::vector<Slot>(std::size_t{1} << bucketBits_);
    Slot end_ = 0;
    Slot free_ = 0;
    std::size_t size_ = 0;
    std::size_t met_ = 0;
    std::uint32_t round_ = 1;
};

} // namespace loomglass::agent
