#pragma once

#include "agent/hotspot/release.h"

namespace loomglass::hotspot {

/// A running virtual thread may be suspended inside a lock that mounting needs, and then resuming
/// it waits for ever (JDK-8311218).
inline bool suspendingCanDeadlock(const Release& release) {
    return release.feature() < 23;
}

} // namespace loomglass::hotspot
