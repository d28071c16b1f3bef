#pragma once

#include "agent/probes/census/set_reader.h"
#include "agent/probes/census/unlisted_threads.h"
#include "agent/probes/probe.h"
#include "agent/probes/waits/class_loads.h"

namespace loomglass::agent {

/// Looks at every thread and publishes what has changed. It lives on the worker.
class Census {
public:
    Census(Context& context, jvm::Jni jni, jvm::Collections& collections);

    void take(const std::function<void(double)>& progress);
    void findUnlisted();
    /// What counts against the budget: the worker's CPU time, and the pauses that it has caused.
    std::chrono::nanoseconds costSoFar() const;

    /// A local reference to a thread that the last census met, or to any platform thread; else
    /// null. The time for a virtual thread does not depend on how many there are.
    jthread findThread(std::int64_t id);

    /// A thread that Loomglass holds shows as stopped, if it is a platform thread or mounted.
    void setHeld(std::int64_t id, bool held) {
        held ? (void)held_.insert(id) : (void)held_.erase(id);
    }

    const JavaView& java() const { return java_; }
    Ledger& ledger() { return ledger_; }
    JvmtiStacks& jvmtiStacks() { return stacks_; }
    const hotspot::MethodIds& methodIds() const { return methodIds_; }
    /// Null if the VM's internals are out of bounds.
    const hotspot::Metadata* metadata() const { return metadata_.get(); }

private:
    using Clock = std::chrono::steady_clock;

    std::unique_ptr<hotspot::Metadata> openMetadata();
    void prepareWalker();
    void readAllThreads(std::uint32_t tick, const std::function<void(double)>& progress);
    bool walkerPassesCheck();
    void publishHello();
    void publishEnd(Clock::time_point start, std::uint32_t tick);
    std::unique_ptr<wire::Scheduler> scheduler() const;

    Context& context_;
    jvm::Collections& collections_;
    JavaView java_;
    Ledger ledger_{java_, context_.stream};
    /// Why the chunk walker is not in use.
    std::string slowReason_;
    std::unique_ptr<hotspot::Metadata> metadata_ = openMetadata();
    std::optional<FrozenReader> frozen_;
    std::optional<hotspot::DirectHeap> direct_;
    hotspot::MethodIds methodIds_{context_.structs, java_.jni, java_.jvmti};
    JvmtiStacks stacks_{java_.jvmti, methodIds_, ledger_.symbols, metadata_.get()};
    Waits waits_{context_, java_, ledger_.symbols, ledger_.resources, metadata_.get()};
    std::set<std::int64_t> held_;
    TracedThreads traced_{java_, context_.release, ledger_, stacks_, waits_, held_};
    SelfCheck selfCheck_{java_, stacks_, ledger_};
    ClassLoads classLoads_{java_.jni, java_.jvmti, methodIds_};
    UnlistedThreads unlisted_{context_.vm, java_};

    Clock::time_point lastStart_;
    std::uint32_t lastCollectionCount_ = 0;
    std::uint64_t restedCount_ = 0;
    Clock::time_point lastEnd_ = Clock::now();
    Clock::duration cpuAtLastEnd_{};
};

} // namespace loomglass::agent
