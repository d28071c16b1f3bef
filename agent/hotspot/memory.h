#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

// The VM may free or unmap its structures at any time. These reads go through the kernel, so a bad
// address gives an exception and never a fault. Each costs a system call.

namespace loomglass::hotspot {

using Address = std::uintptr_t;

/// The address is not mapped, or what is there makes no sense.
struct Unreadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

void readBytes(Address from, std::span<std::byte> target);

template <class T>
T read(Address from) {
    T value{};
    readBytes(from, std::as_writable_bytes(std::span(&value, 1)));
    return value;
}

template <class T>
std::vector<T> readArray(Address from, std::int64_t count) {
    constexpr std::int64_t maxCount = 1 << 22;
    if (count < 0 || count > maxCount) {
        throw Unreadable("an array of absurd length");
    }
    std::vector<T> values(count);
    readBytes(from, std::as_writable_bytes(std::span(values)));
    return values;
}

/// A copy of one of the VM's structures, read with bounds checks.
class Copy {
public:
    Copy(Address from, std::int64_t size) : bytes_(readArray<std::uint8_t>(from, size)) {}

    std::size_t size() const { return bytes_.size(); }

    template <class T>
    T at(std::size_t offset) const {
        if (offset > bytes_.size() || bytes_.size() - offset < sizeof(T)) {
            throw Unreadable("a field outside its structure");
        }
        T value;
        std::memcpy(&value, &bytes_[offset], sizeof value);
        return value;
    }

    /// HotSpot's variable-length integer, which never uses a zero byte. Moves `offset` past it.
    std::uint32_t takeUnsigned(std::size_t& offset) const;
    std::int32_t takeSigned(std::size_t& offset) const;

private:
    std::vector<std::uint8_t> bytes_;
};

} // namespace loomglass::hotspot
