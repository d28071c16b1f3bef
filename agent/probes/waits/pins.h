#pragma once

#include "agent/probes/census/jvmti_stacks.h"

namespace loomglass::agent {

struct Pin {
    wire::PinReason reason = wire::PinReason::None;
    /// The position of the pinning frame among the visible ones, or -1.
    std::int32_t depth = -1;
};

/// Why a virtual thread that waits with this stack has not left its carrier.
Pin pinOf(const JvmtiStack& stack, wire::Activity activity, bool monitorsPin);

} // namespace loomglass::agent
