#pragma once

#include "agent/probes/waits/resources.h"

namespace loomglass::agent {

/// Tells which socket a parked virtual thread waits for, from the tables of the JDK's pollers.
class Sockets {
public:
    Sockets(const JavaView& java, Resources& resources, SymbolTable& symbols)
        : java_(java), resources_(resources), symbols_(symbols) {}

    void beginCensus();
    bool isPolling(std::int64_t thread) const {
        return !waiters_.empty() && waiters_.contains(thread);
    }
    /// Threads that wait for the same address share a resource. 0 if the thread has moved on.
    Slot meet(std::int64_t thread);

private:
    struct Registration {
        std::int32_t descriptor;
        std::uint32_t poller;
    };

    void findPollers();

    const JavaView& java_;
    Resources& resources_;
    SymbolTable& symbols_;
    /// Each poller's map from descriptor to thread.
    std::vector<jvm::GlobalRef> maps_;
    jvm::Field intValue_;
    bool searched_ = false;
    boost::unordered_flat_map<std::int64_t, Registration> waiters_;
};

} // namespace loomglass::agent
