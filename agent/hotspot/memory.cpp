#include "agent/hotspot/memory.h"

#include <sys/uio.h>
#include <unistd.h>

namespace loomglass::hotspot {

void readBytes(Address from, std::span<std::byte> target) {
    static const pid_t self = getpid();
    const iovec local{target.data(), target.size()};
    const iovec remote{reinterpret_cast<void*>(from), target.size()};
    if (process_vm_readv(self, &local, 1, &remote, 1, 0) != std::ssize(target)) {
        throw Unreadable("process_vm_readv cannot read the JVM's memory");
    }
}

std::uint32_t Copy::takeUnsigned(std::size_t& offset) const {
    constexpr unsigned firstContinuing = 192;
    std::uint32_t value = 0;
    for (int shift = 0; shift <= 24; shift += 6) {
        const unsigned byte = at<std::uint8_t>(offset++);
        value += (byte - 1) << shift;
        if (byte < firstContinuing) {
            break;
        }
    }
    return value;
}

std::int32_t Copy::takeSigned(std::size_t& offset) const {
    const std::uint32_t zigzag = takeUnsigned(offset);
    return static_cast<std::int32_t>(zigzag >> 1 ^ (0U - (zigzag & 1)));
}

} // namespace loomglass::hotspot
