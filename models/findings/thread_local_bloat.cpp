#include "models/findings/rules.h"
#include "models/store/figures.h"
#include "models/store/heap.h"

#include <fmt/core.h>

namespace loomglass {

void findThreadLocalBloat(Inquiry& inquiry) {
    // A value that is no larger than a thread's own stack changes little.
    constexpr std::int64_t largeValue = 4'000;
    constexpr std::int64_t largeTotal = 4'000'000;
    const Snapshot& snapshot = inquiry.snapshot();
    if (!snapshot.heap || !snapshot.heap->memory) {
        return;
    }
    const ThreadMemory& memory = *snapshot.heap->memory;
    for (const ThreadLocalUse& use : memory.locals) {
        if (use.threads.size() < crowd || use.medianBytes < largeValue || use.bytes < largeTotal) {
            continue;
        }
        std::vector<ThreadIndex> keepers;
        snapshot.forEachThread([&](ThreadIndex index, const Thread& thread) {
            if (thread.kind == ThreadKind::Virtual &&
                std::ranges::binary_search(use.threads, thread.id)) {
                keepers.push_back(index);
            }
        });
        if (keepers.size() < crowd) {
            continue;
        }
        const std::string value = sourceName(use.valueClass);
        const Duration age = snapshot.time - memory.pause.time;
        // What the threads wait for is another matter, so they may be in other findings too.
        Evidence evidence{fmt::format("{} keep a {} in {}", formatCount(keepers.size(), "thread"),
                                      value, use.name),
                          std::move(keepers)};
        if (const auto site = inquiry.site(evidence.threads.front())) {
            evidence.frames.push_back(*site);
        }
        inquiry.report(
            {.kind = "thread-local-bloat",
             .severity = Severity::Warning,
             .title = "A ThreadLocal multiplies with the threads",
             .summary = fmt::format(
                 "{} each keep a {} of about {} in the ThreadLocal {}: {} in all{}.",
                 formatCount(use.threads.size(), "thread"), value, formatBytes(use.medianBytes),
                 use.name.starts_with("a ") ? '(' + use.name + ')' : use.name,
                 formatBytes(use.bytes),
                 age > std::chrono::seconds(10) ? ", as measured " + formatDuration(age) + " ago"
                                                : ""),
             .advice = "A virtual thread is never reused, so a ThreadLocal caches nothing for it. "
                       "Share an immutable object, borrow from a bounded pool, or allocate where "
                       "it is needed.",
             .evidence = {std::move(evidence)}});
    }
}

} // namespace loomglass
