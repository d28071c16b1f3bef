#include "models/findings/diagnosis.h"
#include "models/store/figures.h"
#include "tests/bench/harness.h"
#include "tests/support/snapshot_builder.h"

#include <fmt/core.h>

namespace loomglass::bench {
namespace {

/// Seven looks at waiters that share so many locks. In a ring, each lock is the next waiter's.
std::vector<SnapshotPtr> looksAtWaiters(int waiters, int locks, bool ring) {
    test::SnapshotBuilder builder;
    Store& store = builder.store();
    const StackId stack = builder.stack("java.util.concurrent.locks.ReentrantLock.lock App.run");
    for (int i = 0; i < locks; ++i) {
        store.draft().resources.append({.kind = ResourceKind::Lock,
                                        .ownership = Ownership::Held,
                                        .owner = ring ? (i + 1) % waiters + 1 : 0});
    }
    for (int i = 0; i < waiters; ++i) {
        store.add({.id = i + 1,
                   .stack = stack,
                   .waitsOn = static_cast<ResourceId>(i % locks + 1),
                   .state = ThreadState::Lock,
                   .activity = Activity::Parked});
    }
    std::vector<SnapshotPtr> looks;
    for (; looks.size() < 7; store.draft().now += 50) {
        looks.push_back(builder.publish());
    }
    return looks;
}

TEST(FindingsBench, AnalysisIsLinear) {
    for (const int waiters : {100'000, 1'000'000}) {
        for (const auto& [shape, locks, ring] : {std::tuple("on 64 locks", 64, false),
                                                 {"on a lock each", waiters, false},
                                                 {"in one cycle", waiters, true}}) {
            const std::vector<SnapshotPtr> looks = looksAtWaiters(waiters, locks, ring);
            const Timing timing =
                measure(3, [&] { diagnose(looks.back(), std::span(looks).first(6)); });
            figure(fmt::format("Analysis, {} waiters {}", formatCount(waiters), shape),
                   timing.text(), "linear");
        }
    }
}

} // namespace
} // namespace loomglass::bench
