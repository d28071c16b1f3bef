#pragma once

#include "agent/probes/probe.h"

namespace loomglass::agent {

/// The JVMTI environment that has a debugger's capabilities, if the agent was launched in full
/// mode. Two of them belong to one agent at a time, and are taken only when they are first needed.
class Debugger {
public:
    explicit Debugger(const Context& context);

    jvm::Jvmti jvmti() const { return jvmti_; }
    /// Why threads cannot be stopped; empty if they can. For the worker only, like `require`.
    std::string refusal();
    /// Throws the refusal.
    void require();

private:
    jvm::Jvmti jvmti_;
    bool full_;
    bool acquired_ = false;
};

/// Suspends a thread for as long as it lives, unless the thread is suspended already.
class Suspension {
public:
    Suspension(jvm::Jvmti jvmti, jthread thread);
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;
    ~Suspension();

    /// Leaves the thread suspended.
    void keep() { ours_ = false; }

private:
    jvm::Jvmti jvmti_;
    jthread thread_;
    bool ours_;
};

struct ThreadEnded : std::runtime_error {
    ThreadEnded() : std::runtime_error("The thread has ended.") {}
};

} // namespace loomglass::agent
