#pragma once

#include "agent/hotspot/release.h"
#include "agent/probes/census/jvmti_stacks.h"
#include "agent/probes/census/ledger.h"
#include "agent/probes/waits/waits.h"

#include <map>
#include <set>

namespace loomglass::agent {

/// Observes threads through JVMTI: platform threads, carriers with what they carry, and any virtual
/// thread that the chunk walker could not read.
class TracedThreads {
public:
    TracedThreads(const JavaView& java, const hotspot::Release& release, Ledger& ledger,
                  JvmtiStacks& stacks, Waits& waits, const std::set<std::int64_t>& held)
        : java_(java),
          release_(release),
          ledger_(ledger),
          stacks_(stacks),
          waits_(waits),
          held_(held) {}

    /// Opens a census. It comes first because a running thread is soon somewhere else.
    void observePlatformThreads(std::uint32_t tick);
    void observe(std::span<const jthread> threads);

    std::vector<wire::Carrier> carriers() const;
    std::uint64_t virtualCount() const { return virtualCount_; }

private:
    /// Where a virtual thread is, as its own fields say.
    struct Whereabouts {
        wire::Activity unmountedAs = wire::Activity::Running;
        jthread carrier = nullptr;
        jobject blocker = nullptr;
    };

    struct CarrierFacts {
        std::int64_t mounted = 0;
        std::uint32_t mountedSince = 0;
        std::int64_t cpuTime = -1;
        std::int64_t cpuAtMount = 0;
        wire::PinReason pin = wire::PinReason::None;
        std::int32_t pinDepth = -1;
        bool waits = false;
    };

    jthread mountedOn(jthread platformThread);
    Whereabouts whereabouts(jthread thread) const;
    void observeBatch(std::span<const jthread> threads);
    void observeVirtual(jthread thread, const JvmtiStack& stack, const Whereabouts& before,
                        const Whereabouts& after);
    void observePlatform(jthread thread, const JvmtiStack& stack, jobject blocker);
    void record(jthread thread, jthread host, jobject blocker, const JvmtiStack& stack,
                Observation& seen);
    bool waitsOnCarrier(const JvmtiStack& stack, wire::Activity activity, jthread carrier) const;
    std::int64_t cpuTimeOf(jthread platformThread) const;

    const JavaView& java_;
    const hotspot::Release& release_;
    Ledger& ledger_;
    JvmtiStacks& stacks_;
    Waits& waits_;
    const std::set<std::int64_t>& held_;
    std::map<std::int64_t, CarrierFacts> carriers_;
    std::uint64_t virtualCount_ = 0;
    jvm::GlobalRef carrierType_;
    jfieldID threadOfTask_ = nullptr;
};

} // namespace loomglass::agent
