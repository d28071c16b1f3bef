#include "models/store/figures.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace loomglass {
namespace {

std::string inThousands(std::int64_t amount, std::span<const std::string_view> units) {
    auto value = static_cast<double>(amount);
    std::size_t unit = 0;
    for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) {
        value /= 1000;
    }
    return fmt::format("{:.{}f} {}", value, unit > 0 && std::abs(value) < 9.95 ? 1 : 0,
                       units[unit]);
}

} // namespace

std::string formatCount(std::int64_t count) {
    const auto bits = static_cast<std::uint64_t>(count);
    const auto digits = fmt::to_string(fmt::group_digits(count < 0 ? 0 - bits : bits));
    return count < 0 ? "-" + digits : digits;
}

std::string formatCount(std::int64_t count, std::string_view singular) {
    return fmt::format("{} {}{}", formatCount(count), singular, count == 1 ? "" : "s");
}

std::string formatDuration(Duration duration) {
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(duration).count();
    if (seconds >= 3600) {
        return fmt::format("{} h {} min", seconds / 3600, seconds / 60 % 60);
    }
    if (seconds >= 60) {
        return fmt::format("{} min", seconds / 60) +
               (seconds % 60 == 0 ? "" : fmt::format(" {} s", seconds % 60));
    }
    return inThousands(duration.count(), std::to_array<std::string_view>({"ns", "µs", "ms", "s"}));
}

std::string formatBytes(std::int64_t bytes) {
    return inThousands(bytes, std::to_array<std::string_view>({"B", "kB", "MB", "GB", "TB"}));
}

} // namespace loomglass
