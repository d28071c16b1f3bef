#pragma once

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <new>

namespace loomglass::agent {

/// An array of zeros that takes memory only where it is written.
template <class T>
class LazyArray {
public:
    explicit LazyArray(std::size_t length)
        : bytes_(length * sizeof(T)),
          memory_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
        if (memory_ == MAP_FAILED) {
            throw std::bad_alloc();
        }
    }
    LazyArray(const LazyArray&) = delete;
    LazyArray& operator=(const LazyArray&) = delete;
    ~LazyArray() { munmap(memory_, bytes_); }

    T& operator[](std::size_t index) const { return static_cast<T*>(memory_)[index]; }
    /// Gives the memory back. The array is all zeros again, and stays safe to use.
    void release() const { madvise(memory_, bytes_, MADV_DONTNEED); }

private:
    std::size_t bytes_;
    void* memory_;
};

/// A queue from one writer, which never waits, to one reader.
template <class T>
class EventRing {
public:
    /// `capacity` is a power of two.
    explicit EventRing(std::size_t capacity) : items_(capacity), capacity_(capacity) {}

    /// For the writer. Gives the item's place, or null if the ring is full.
    T* push(const T& item) {
        const std::uint64_t head = head_.load(std::memory_order_relaxed);
        if (head - knownTail_ == capacity_) {
            knownTail_ = tail_.load(std::memory_order_acquire);
            if (head - knownTail_ == capacity_) {
                return nullptr;
            }
        }
        T& slot = items_[head & (capacity_ - 1)] = item;
        head_.store(head + 1, std::memory_order_release);
        return &slot;
    }

    /// For the reader. Removes items for as long as `take` says that it has taken them.
    template <class Take>
    void drain(Take take) {
        const std::uint64_t head = head_.load(std::memory_order_acquire);
        std::uint64_t tail = tail_.load(std::memory_order_relaxed);
        while (tail != head && take(items_[tail & (capacity_ - 1)])) {
            ++tail;
        }
        tail_.store(tail, std::memory_order_release);
    }

    std::size_t size() const { return head_ - tail_; }
    std::size_t capacity() const { return capacity_; }
    void release() const { items_.release(); }

private:
    static constexpr std::size_t cacheLine = 64;

    LazyArray<T> items_;
    std::size_t capacity_;
    alignas(cacheLine) std::atomic<std::uint64_t> head_ = 0;
    std::uint64_t knownTail_ = 0;
    alignas(cacheLine) std::atomic<std::uint64_t> tail_ = 0;
};

} // namespace loomglass::agent
