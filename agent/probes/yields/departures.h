#pragma once

#include "agent/jvm/jvmti.h"
#include "agent/probes/yields/event_ring.h"
#include "agent/protocol/yields_generated.h"

#include <optional>

namespace loomglass::agent {

/// When and why each unmounted thread left, from its unmount to its next mount on any carrier.
///
/// A thread's id picks a word of a table. Only if another thread has that word does it fall back
/// on JVMTI's storage, which on JDK 21 takes a lock that all carriers share.
class Departures {
public:
    struct Absence {
        std::int64_t nanos = 0;
        wire::YieldReason reason{};
    };

    explicit Departures(jvm::Jvmti jvmti) : jvmti_(jvmti) {}

    void note(jthread thread, std::int64_t id, std::int64_t now, wire::YieldReason reason) {
        const std::uint64_t word = tagOf(id) | std::uint64_t(reason) << timeBits | ticksOf(now);
        if (const std::uint64_t held = slotOf(id).load(relaxed); held == 0 || isOf(held, id)) {
            slotOf(id).store(word, relaxed);
        } else {
            spilled_.store(true, relaxed);
            jvmti_->SetThreadLocalStorage(thread, reinterpret_cast<void*>(word));
        }
    }

    /// Nothing if the thread did not leave between `since` and `now`.
    std::optional<Absence> take(jthread thread, std::int64_t id, std::int64_t now,
                                std::int64_t since) {
        std::uint64_t word = slotOf(id).load(relaxed);
        if (isOf(word, id)) {
            slotOf(id).store(0, relaxed);
        } else if (word = takeSpilled(thread); word == 0) {
            return std::nullopt;
        }
        const auto nanos = static_cast<std::int64_t>(((ticksOf(now) - word) & timeMask) << tickLog);
        const auto reason = static_cast<wire::YieldReason>(word >> timeBits & 7U);
        return nanos <= now - since ? std::optional(Absence{nanos, reason}) : std::nullopt;
    }

    void forget() const { table_.release(); }

private:
    // A word is a set bit, 12 bits of id, 3 of reason and 48 of time, which wraps after 52 days.
    static constexpr int slotBits = 20;
    static constexpr int timeBits = 48;
    static constexpr int tagShift = timeBits + 3;
    static constexpr int tickLog = 4;
    static constexpr std::uint64_t timeMask = (std::uint64_t{1} << timeBits) - 1;
    static constexpr auto relaxed = std::memory_order_relaxed;

    static std::uint64_t ticksOf(std::uint64_t nanos) { return nanos >> tickLog & timeMask; }
    static std::uint64_t tagOf(std::uint64_t id) { return (id >> slotBits | 1U << 12) << tagShift; }
    static bool isOf(std::uint64_t word, std::int64_t id) {
        return (word ^ tagOf(id)) >> tagShift == 0;
    }

    std::atomic_ref<std::uint64_t> slotOf(std::uint64_t id) const {
        return std::atomic_ref(table_[id % (1U << slotBits)]);
    }

    std::uint64_t takeSpilled(jthread thread) const {
        void* word = nullptr;
        if (spilled_.load(relaxed) &&
            jvmti_->GetThreadLocalStorage(thread, &word) == JVMTI_ERROR_NONE && word != nullptr) {
            jvmti_->SetThreadLocalStorage(thread, nullptr);
        }
        return reinterpret_cast<std::uint64_t>(word);
    }

    jvm::Jvmti jvmti_;
    LazyArray<std::uint64_t> table_{1U << slotBits};
    std::atomic<bool> spilled_ = false;
};

} // namespace loomglass::agent
