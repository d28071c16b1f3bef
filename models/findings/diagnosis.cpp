#include "models/findings/diagnosis.h"

#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

std::string carrierSentence(const Inquiry& inquiry) {
    const std::size_t carriers = inquiry.graph().carrierCount();
    const std::size_t pinned = inquiry.blockedCarriers();
    if (pinned > 0) {
        // A dump need not show what the other carriers do.
        const bool maybeMore = inquiry.fromDumps() && pinned < carriers;
        return fmt::format("{}{} of {} {} pinned.", maybeMore ? "At least " : "", pinned,
                           formatCount(carriers, "carrier"), byNumber(pinned, "is", "are"));
    }
    return inquiry.fromDumps() ? "The dump shows no pinned carrier." : "No carrier is pinned.";
}

std::size_t threadsInvolved(const Finding& finding) {
    std::size_t count = 0;
    for (const Evidence& part : finding.evidence) {
        count += part.threads.size();
    }
    return count;
}

} // namespace

Diagnosis diagnose(SnapshotPtr snapshot, std::span<const SnapshotPtr> earlier) {
    Diagnosis diagnosis{.snapshot = std::move(snapshot)};
    const Snapshot& now = *diagnosis.snapshot;
    diagnosis.graph = std::make_shared<const WaitGraph>(now);
    Inquiry inquiry(*diagnosis.graph, earlier);
    for (const auto rule : findingRules) {
        // Of several dumps, what lasts through them comes first, then what only the last one shows.
        if (!inquiry.fromDumps() || now.now > 0) {
            inquiry.setOneLook(false);
            rule(inquiry);
        }
        if (inquiry.fromDumps()) {
            inquiry.setOneLook(true);
            rule(inquiry);
        }
    }
    diagnosis.findings = inquiry.takeFindings();
    std::ranges::sort(diagnosis.findings, std::greater(), [](const Finding& finding) {
        return std::tuple(finding.severity, threadsInvolved(finding), finding.kind);
    });
    diagnosis.carriers = carrierSentence(inquiry);
    if (!inquiry.fromDumps()) {
        now.forEachThread([&](ThreadIndex, const Thread& thread) {
            diagnosis.watched = std::max(diagnosis.watched, now.age(thread.firstSeen));
        });
        diagnosis.tooEarly = diagnosis.watched < lasting;
    }
    return diagnosis;
}

Diagnosis diagnose(const Session& session, SnapshotPtr snapshot, const Work& work) {
    // Close looks confirm a stall and distant ones show growth; each costs a pass over threads.
    static constexpr std::array millisecondsAgo{60'000, 10'000, 3'000, 1'100, 600, 200};
    std::vector<SnapshotPtr> earlier;
    for (const int ago : millisecondsAgo) {
        SnapshotPtr look = session.at(snapshot->time - std::chrono::milliseconds(ago), work);
        if (look && look->time < snapshot->time &&
            (earlier.empty() || earlier.back()->time < look->time)) {
            earlier.push_back(std::move(look));
        }
    }
    return diagnose(std::move(snapshot), earlier);
}

} // namespace loomglass
