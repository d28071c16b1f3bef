#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>
#include <span>
#include <string_view>

namespace loomglass {

/// Append-only memory. What was kept never moves, and lives as long as any copy of the arena.
class Arena {
public:
    template <class T>
    std::span<const T> keep(std::span<const T> values) {
        auto* copy = static_cast<T*>(memory_->allocate(values.size_bytes(), alignof(T)));
        std::copy(values.begin(), values.end(), copy);
        return {copy, values.size()};
    }

    std::string_view keep(std::string_view text) {
        return {keep(std::span(text)).data(), text.size()};
    }

private:
    std::shared_ptr<std::pmr::monotonic_buffer_resource> memory_ =
        std::make_shared<std::pmr::monotonic_buffer_resource>();
};

} // namespace loomglass
