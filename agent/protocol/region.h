#pragma once

// The memory that one client shares with the agent.
//
//     +-------------------+-------------------+-------------+-----------------------+
//     | toAgent counters  | toClient counters | toAgentData | toClientData          |
//     +-------------------+-------------------+-------------+-----------------------+
//
// - The agent creates it as a memfd and seals its size, so neither side can make the other fault.
// - Each ring has one writer and one reader. No lock is shared.
// - A ring carries messages back to back: a MessageHeader, then its body. A message may be larger
//   than the ring.
// - Whatever the other side wrote is untrusted: it is copied out, verified, and only then read.
// - A side that has moved bytes rings the other's doorbell, an eventfd.

#include "agent/protocol/ring.h"

#include <array>

namespace loomglass::protocol {

/// Changes with the layout below, and whenever an old agent would misread a new client.
inline constexpr std::uint32_t protocolVersion = 1;

struct Region {
    RingCounters toAgent;
    RingCounters toClient;
    std::array<std::uint8_t, 64U << 10> toAgentData;
    std::array<std::uint8_t, 4U << 20> toClientData;
};

} // namespace loomglass::protocol
