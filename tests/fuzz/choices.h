#pragma once

#include <algorithm>
#include <cstring>
#include <limits>
#include <string_view>

namespace loomglass::fuzz {

/// Reads an input as a series of decisions. Once it is used up, each decision is 0.
class Choices {
public:
    explicit Choices(std::string_view input) : rest_(input) {}

    bool empty() const { return rest_.empty(); }

    std::string_view bytes(std::size_t most) {
        const std::string_view taken = rest_.substr(0, most);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    std::string_view rest() { return bytes(rest_.size()); }

    template <class T>
    T raw() {
        T value{};
        const std::string_view taken = bytes(sizeof value);
        std::ranges::copy(taken, reinterpret_cast<char*>(&value));
        return value;
    }

    std::size_t below(std::size_t count) {
        return (count <= 256 ? raw<std::uint8_t>() : raw<std::uint32_t>()) % count;
    }

    template <class Items>
    const auto& oneOf(const Items& items) {
        return items[below(items.size())];
    }

    /// True for the few values of a byte that lead off the beaten track.
    bool rarely() { return raw<std::uint8_t>() >= firstRareByte; }

    /// The bits of a number that is `bytes` wide: often next to a power of two or to its negative.
    std::uint64_t wild(std::size_t bytes) {
        const std::size_t way = below(8);
        if (way == 0) {
            return raw<std::uint64_t>();
        }
        const std::size_t exponent = way < 4 ? 8 * bytes - 1 : below(8 * bytes);
        const std::uint64_t near = (std::uint64_t{1} << exponent) - below(2);
        return way % 2 == 0 ? near : 0 - near;
    }

    static constexpr std::uint8_t firstRareByte = 248;

private:
    std::string_view rest_;
};

} // namespace loomglass::fuzz
