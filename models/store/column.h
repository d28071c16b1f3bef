#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

namespace loomglass {

/// An array whose copies share every page that neither has changed since. Copies may be read on
/// any thread while the original is being edited.
template <class T>
class Column {
public:
    std::size_t size() const { return size_; }

    const T& operator[](std::size_t index) const {
        return (*pages_[index / pageLength])[index % pageLength];
    }

    /// Grows the column with default values if `index` is past its end.
    T& edit(std::size_t index) {
        while (index / pageLength >= pages_.size()) {
            pages_.push_back(std::make_shared<Page>());
        }
        size_ = index < size_ ? size_ : index + 1;
        auto& page = pages_[index / pageLength];
        if (page.use_count() > 1) {
            page = std::make_shared<Page>(*page);
        }
        // Orders this write after the reads of whoever dropped the last other reference.
        std::atomic_thread_fence(std::memory_order_acquire);
        return (*page)[index % pageLength];
    }

    void append(T value) { edit(size_) = std::move(value); }

    /// The memory that this column holds and `other` does not.
    std::size_t bytesApartFrom(const Column& other) const {
        std::size_t bytes = pages_.size() * sizeof(std::shared_ptr<Page>);
        for (std::size_t i = 0; i < pages_.size(); ++i) {
            bytes += i < other.pages_.size() && pages_[i] == other.pages_[i] ? 0 : sizeof(Page);
        }
        return bytes;
    }

private:
    static constexpr std::size_t pageLength = 1024;
    using Page = std::array<T, pageLength>;

    std::vector<std::shared_ptr<Page>> pages_;
    std::size_t size_ = 0;
};

} // namespace loomglass
