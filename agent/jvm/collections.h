#pragma once

#include "agent/jvm/jvmti.h"

#include <atomic>
#include <mutex>

namespace loomglass::jvm {

/// Follows the collector's pauses, and can keep one from starting.
class Collections {
public:
    explicit Collections(JavaVM* vm);

    /// Costs each pause two callbacks, for good: to switch an event, the JVM visits every thread
    /// that has ever posted one, and starts no other meanwhile.
    void follow() const;

    /// Changes at both ends of every pause.
    std::uint64_t edges() const { return edges_.load(std::memory_order_acquire); }

    /// A JVM that is ending posts no events, so from then on `mustLetGo` is always true.
    void jvmEnds();

    /// No pause starts while this is held, unless `mustLetGo` was true already. The holder must not
    /// call into the JVM, which would wait for the very pause that waits for it.
    std::unique_lock<std::mutex> holdOff() { return std::unique_lock(gate_); }
    bool mustLetGo() const { return depth_ != 0 || ending_; }

private:
    static void JNICALL pauseStarts(jvmtiEnv* env);
    static void JNICALL pauseEnds(jvmtiEnv* env);

    Jvmti jvmti_;
    std::mutex gate_;
    std::atomic<int> depth_ = 0;
    std::atomic<bool> ending_ = false;
    std::atomic<std::uint64_t> edges_ = 0;
};

} // namespace loomglass::jvm
