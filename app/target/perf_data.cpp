#include "app/target/perf_data.h"

#include <cstdint>
#include <cstring>

namespace loomglass {
namespace {

struct PerfPrologue {
    std::uint64_t magicAndVersion;
    std::uint32_t used;
    std::uint32_t overflow;
    std::uint64_t modified;
    std::uint32_t firstEntry;
    std::uint32_t entryCount;
};

/// Offsets count from the entry's start.
struct PerfEntry {
    std::uint32_t length;
    std::uint32_t nameOffset;
    std::uint32_t vectorLength;
    std::uint32_t typeAndUnits;
    std::uint32_t dataOffset;
};

std::string_view textUpToNull(std::string_view bytes, std::size_t offset) {
    bytes.remove_prefix(std::min(offset, bytes.size()));
    return bytes.substr(0, bytes.find('\0'));
}

} // namespace

std::string perfDataText(std::string_view file, std::string_view counter) {
    PerfPrologue prologue{};
    if (file.size() < sizeof prologue || !file.starts_with("\xca\xfe\xc0\xc0")) {
        return {};
    }
    std::memcpy(&prologue, file.data(), sizeof prologue);
    PerfEntry entry{};
    for (std::size_t at = prologue.firstEntry; at + sizeof entry <= file.size();
         at += entry.length) {
        std::memcpy(&entry, file.data() + at, sizeof entry);
        if (entry.length < sizeof entry) {
            break;
        }
        const std::string_view bytes = file.substr(at, entry.length);
        if (textUpToNull(bytes, entry.nameOffset) == counter) {
            return std::string(textUpToNull(bytes, entry.dataOffset));
        }
    }
    return {};
}

} // namespace loomglass
