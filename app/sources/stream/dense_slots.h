#pragma once

#include "agent/protocol/message.h"
#include "models/store/store.h"

namespace loomglass {

/// Gives the stream's slots positions without gaps, in the order in which they come. A table then
/// grows with the slots that are used, however high those are. Slot 0 is position 0.
class DenseSlots {
public:
    std::uint32_t positionOf(std::uint32_t slot) {
        if (slot >= Store::maxThreads) [[unlikely]] {
            throw protocol::Malformed("The stream has more than 20,000,000 threads, executors or "
                                      "locks, which is the limit.");
        }
        pages_.resize(std::max<std::size_t>(pages_.size(), slot / pageLength + 1));
        auto& page = pages_[slot / pageLength];
        if (!page) {
            page = std::make_unique<Page>();
        }
        std::uint32_t& position = (*page)[slot % pageLength];
        if (position == 0 && slot != 0) {
            position = ++last_;
        }
        return position;
    }

private:
    static constexpr std::uint32_t pageLength = 1024;
    using Page = std::array<std::uint32_t, pageLength>;

    std::vector<std::unique_ptr<Page>> pages_;
    std::uint32_t last_ = 0;
};

} // namespace loomglass
