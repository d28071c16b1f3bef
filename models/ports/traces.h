#pragma once

#include "models/ports/session.h"
#include "models/store/traces.h"

namespace loomglass {

struct TraceRequest {
    /// A thread of the last census; or 0 for the next thread to enter `method`, until that returns.
    ThreadId thread = 0;
    /// As in "shop.Checkout.pay".
    std::string method;
    /// With a thread: only wait for the frame at this depth, which must be of `method`, to pop.
    std::optional<std::uint32_t> frameDepth;
    /// The trace ends at whichever comes first. The wait for an entry may take as long again.
    Duration duration = std::chrono::seconds(10);
    std::uint32_t maxEvents = 200'000;
};

/// Traces threads of a running JVM. Their events arrive in `Snapshot::traces`.
class TracePort : public Port {
public:
    /// Throws the reason if the JVM or the thread cannot be traced.
    virtual TraceId start(const TraceRequest& request, const Work& work) = 0;
    /// Returns when its last events have arrived.
    virtual void stop(TraceId id, const Work& work) = 0;
};

} // namespace loomglass
