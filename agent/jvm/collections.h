#pragma once

#include "agent/jvm/jvmti.h"

#include <atomic>
#include <mutex>

namespace loomglass::jvm {

/// Follows the collector's pauses while it is switched on, and can keep one from starting.
class Collections {
public:
    explicit Collections(JavaVM* vm);

    /// Costs each pause two callbacks while it is on.
    void follow(bool on) const;

    /// Changes at both ends of every pause.
    std::uint64_t edges() const { return edges_.load(std::memory_order_acquire); }

    /// No pause starts while this is held. The holder must not call into the JVM, which would wait
    /// for the very pause that waits for it, and must let go as soon as `pauseWaits`.
    std::unique_lock<std::mutex> holdOff() { return std::unique_lock(gate_); }
    bool pauseWaits() const { return depth_.load(std::memory_order_relaxed) != 0; }

private:
    static void JNICALL pauseStarts(jvmtiEnv* env);
    static void JNICALL pauseEnds(jvmtiEnv* env);

    Jvmti jvmti_;
    std::mutex gate_;
    std::atomic<int> depth_ = 0;
    std::atomic<std::uint64_t> edges_ = 0;
};

} // namespace loomglass::jvm
