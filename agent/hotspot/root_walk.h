#pragma once

#include "agent/jvm/jvmti.h"

namespace loomglass::hotspot {

/// `FollowReferences` from the roots, at a moment when the JVM survives it.
///
/// Up to JDK 23 a virtual thread briefly takes its carrier's identity, as when it sets the timer of
/// a sleep. A walk that meets such a carrier reads it as a `VirtualThread`: JDK 22 and 23 crash,
/// and 21 gives the thread's frames to the carrier. The first callback comes in the pause and
/// before any carrier is met, so it looks for one, and if need be the walk starts again.
class RootWalk {
public:
    /// Throws if this JVM has the fault and no way to tell when it would strike.
    RootWalk(jvm::Jni jni, jvm::Jvmti jvmti);

    /// The callback for references must abort the walk, at once, unless `mayGoOn`.
    void follow(const jvmtiHeapCallbacks& callbacks, void* data);
    bool mayGoOn() { return safe_ || (safe_ = noCarrierIsBorrowed()); }

private:
    struct Layout;

    bool noCarrierIsBorrowed() const;

    jvm::Jvmti jvmti_;
    const Layout* layout_;
    bool safe_ = false;
};

} // namespace loomglass::hotspot
