#include "models/findings/pin_evidence.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace loomglass {
namespace {

/// How sure it is that a pin lasts.
enum class PinSpan : std::uint8_t { Passing, AtEveryLook, Unbroken };

PinSpan pinSpanOf(const Inquiry& inquiry, ThreadIndex index) {
    if (inquiry.blocksCarrier(index) && inquiry.lasted(index)) {
        return PinSpan::Unbroken;
    }
    const auto pinnedAt = [&](const Snapshot& look) {
        return std::ranges::any_of(look.carriers, [&](const Carrier& carrier) {
            return carrier.mounted == inquiry.thread(index).id && carrier.pin != PinReason::None;
        });
    };
    const auto looks = inquiry.recent();
    const bool always = looks.size() >= 2 && inquiry.mountedFor(index) >= lasting &&
                        pinnedAt(inquiry.snapshot()) &&
                        std::ranges::all_of(looks, [&](auto& look) { return pinnedAt(*look); });
    return always ? PinSpan::AtEveryLook : PinSpan::Passing;
}

void reportPins(Inquiry& inquiry, Inquiry::Threads alike, PinSpan span) {
    const WaitGraph& graph = inquiry.graph();
    const ThreadIndex first = *std::ranges::max_element(
        alike, {}, [&](ThreadIndex index) { return inquiry.waited(index); });
    const bool compensated = pinOf(graph, first).compensated;
    const bool harmful = span == PinSpan::Unbroken && !compensated && !inquiry.oneLook();
    Finding finding{.kind = "pinned",
                    .severity = harmful ? Severity::Warning : Severity::Info,
                    .title = alike.size() == 1 ? "A carrier is pinned" : "Carriers are pinned",
                    .advice = pinAdvice(inquiry, first)};
    const Duration time =
        span == PinSpan::Unbroken ? inquiry.waited(first) : inquiry.mountedFor(first);
    finding.summary = capitalised(
        fmt::format("{} {} {} of {}{}{}, {}. ", threadWords(inquiry.snapshot(), alike),
                    inquiry.oneLook() ? byNumber(alike.size(), "pins", "pin")
                                      : byNumber(alike.size(), "has pinned", "have pinned"),
                    alike.size(), formatCount(graph.carrierCount(), "carrier"),
                    inquiry.forAtLeast(time), pinClause(inquiry, first),
                    waitWords(graph, first) +
                        (pinOf(graph, first).frame ? "" : inquiry.at(inquiry.site(first)))));
    citePins(inquiry, finding, alike);
    const std::size_t behind = inquiry.citeBehind(finding);
    if (inquiry.mountIsTimed(first)) {
        finding.summary +=
            fmt::format("It was mounted {} ago. ", formatDuration(inquiry.mountedFor(first)));
    }
    if (inquiry.oneLook()) {
        finding.summary += "One dump cannot tell for how long.";
    } else if (span == PinSpan::AtEveryLook) {
        finding.summary += "There is progress, so this is one long pin or many short ones.";
    } else if (compensated) {
        finding.summary +=
            "The scheduler adds carriers to make up for such waits, up to its limit.";
    } else if (behind > 0) {
        finding.summary += fmt::format("Behind it {} {}.", byNumber(behind, "waits", "wait"),
                                       formatCount(behind, "more thread"));
    } else {
        finding.summary.pop_back();
    }
    inquiry.report(std::move(finding));
}

/// No single pin lasts, but between them they leave no carrier to anyone else.
void findPinSaturation(Inquiry& inquiry) {
    const auto allPinned = [](const Snapshot& look) {
        const auto pinned = look.stateCounts[static_cast<std::size_t>(ThreadState::Pinned)];
        return look.scheduler && pinned >= std::max<std::size_t>(1, look.carriers.size());
    };
    const auto looks = inquiry.recent();
    const std::vector<ThreadIndex> pinned = inquiry.unexplained(inquiry.graph().mounted());
    if (looks.empty() || pinned.empty() || !allPinned(inquiry.snapshot()) ||
        !std::ranges::all_of(looks, [&](auto& look) { return allPinned(*look); })) {
        return;
    }
    const auto starved = std::ranges::count_if(inquiry.graph().queued(), [&](ThreadIndex index) {
        return inquiry.lasted(index) && !inquiry.explained(index);
    });
    if (std::cmp_less(starved, crowd)) {
        return;
    }
    Finding finding{
        .kind = "pinned",
        .severity = Severity::Warning,
        .title = "Short pins use up the carriers",
        .summary = fmt::format("Every carrier was pinned at each of {} looks over {}, now{}. {}.",
                               looks.size() + 1,
                               formatDuration(inquiry.snapshot().age(looks.front()->now)),
                               pinClause(inquiry, pinned.front()), inquiry.queueClause()),
        .advice = pinAdvice(inquiry, pinned.front())};
    citePins(inquiry, finding, pinned);
    inquiry.citeQueued(finding);
    inquiry.report(std::move(finding));
}

} // namespace

void findPins(Inquiry& inquiry) {
    const WaitGraph& graph = inquiry.graph();
    struct Place {
        /// A thread that waits for another pinned one belongs to that one's finding.
        bool follower = false;
        PinSpan span = PinSpan::Passing;
        bool compensated = false;
        PinReason reason = PinReason::Unknown;
        std::optional<FrameId> caller;

        auto operator<=>(const Place&) const = default;
    };
    std::map<Place, std::vector<ThreadIndex>> byPlace;
    for (const ThreadIndex index : graph.mounted()) {
        if (const PinSpan span = pinSpanOf(inquiry, index); span != PinSpan::Passing) {
            const Thread& thread = inquiry.thread(index);
            const Pin pin = pinOf(graph, index);
            const bool follower =
                graph.awaitsHolders(thread) &&
                std::ranges::any_of(graph.holdersOf(thread.waitsOn), [&](ThreadIndex holder) {
                    return inquiry.blocksCarrier(holder) && inquiry.lasted(holder);
                });
            byPlace[{follower, span, pin.compensated, pin.reason, pin.caller}].push_back(index);
        }
    }
    for (const auto& [place, threads] : byPlace) {
        if (const auto alike = inquiry.unexplained(threads); !alike.empty()) {
            reportPins(inquiry, alike, place.span);
        }
    }
    findPinSaturation(inquiry);
}

} // namespace loomglass
