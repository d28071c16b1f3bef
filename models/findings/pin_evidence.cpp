#include "models/findings/pin_evidence.h"

#include "models/analysis/groups.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

constexpr int firstJdkWithoutMonitorPins = 24;
constexpr std::size_t maxPinsCited = 6;

} // namespace

std::vector<ThreadIndex> carrierBlockade(const Inquiry& inquiry) {
    const WaitGraph& graph = inquiry.graph();
    const Inquiry::Threads mounted = graph.mounted();
    const auto stays = [&](ThreadIndex index) {
        return inquiry.blocksCarrier(index) &&
               (inquiry.oneLook() || inquiry.mountedFor(index) >= lasting);
    };
    if (mounted.empty() || !std::ranges::all_of(mounted, stays)) {
        return {};
    }
    // Spare carriers that were once added for `Object.wait` stay idle beyond the parallelism.
    const auto uncompensated = std::ranges::count_if(
        mounted, [&](ThreadIndex index) { return !pinOf(graph, index).compensated; });
    const auto& scheduler = inquiry.snapshot().scheduler;
    const bool all = mounted.size() == graph.carrierCount() ||
                     (scheduler && uncompensated >= std::max(1, scheduler->parallelism));

    // The dumps of JDK 21 do not say which threads are queued; waiting for an object on every
    // carrier is then the only sign.
    const auto awaitsObject = [&](ThreadIndex index) {
        return !pinOf(graph, index).compensated && waitWords(graph, index) != "sleeping";
    };
    const bool wanted =
        inquiry.starving() || (inquiry.fromDumps() && std::ranges::all_of(mounted, awaitsObject));
    return all && wanted ? std::vector(mounted.begin(), mounted.end()) : std::vector<ThreadIndex>();
}

std::string pinClause(const Inquiry& inquiry, ThreadIndex mounted) {
    const Pin pin = pinOf(inquiry.graph(), mounted);
    const std::string reason = pinWords(inquiry.graph(), mounted);
    std::string clause = (reason.empty() ? "" : " " + reason) + inquiry.at(pin.frame);
    if (pin.frame && pin.caller && pin.caller != pin.frame) {
        clause += ", called from " + frameWords(inquiry.snapshot().symbols.frame(*pin.caller));
    }
    return clause;
}

void citePins(Inquiry& inquiry, Finding& finding, Inquiry::Threads mounted) {
    const Grouping lots = groupThreads(inquiry.snapshot(), inquiry.unexplained(mounted));
    for (const Group& lot :
         std::span(lots.groups).first(std::min(maxPinsCited, lots.groups.size()))) {
        const Inquiry::Threads members = lots.membersOf(lot);
        const ThreadIndex first = members.front();
        const Pin pin = pinOf(inquiry.graph(), first);
        inquiry.cite(
            finding,
            fmt::format("{} {} pinned{}, {}{}", threadWords(inquiry.snapshot(), members),
                        byNumber(members.size(), "is", "are"), pinClause(inquiry, first),
                        waitWords(inquiry.graph(), first),
                        inquiry.site(first) == pin.frame ? "" : inquiry.at(inquiry.site(first))),
            members, {pin.frame, pin.caller});
    }
    const std::vector<ThreadIndex> rest = inquiry.unexplained(mounted);
    inquiry.cite(finding,
                 fmt::format("{} pinned at other frames", formatCount(std::ssize(rest), "thread")),
                 rest);
}

std::string pinAdvice(const Inquiry& inquiry, ThreadIndex mounted) {
    const int jdk = inquiry.snapshot().target.javaFeature;
    const bool monitorsPin = jdk < firstJdkWithoutMonitorPins;
    switch (pinOf(inquiry.graph(), mounted).reason) {
    case PinReason::Monitor:
        if (monitorsPin) {
            return "Move the blocking call out of the code that holds the monitor, or guard it "
                   "with "
                   "a ReentrantLock instead of synchronized. From JDK 24 on, monitors do not pin.";
        }
        break;
    case PinReason::ClassInit:
        return "A thread cannot unmount inside a class initialiser, or while it waits for one. "
               "Initialise the class at start-up on a platform thread, or move the blocking call "
               "out of the initialiser.";
    case PinReason::ClassLoading:
        return "A thread cannot unmount while the JVM has it load a class. Load the class at "
               "start-up on a platform thread, or keep the class loader from blocking.";
    case PinReason::NativeFrame:
        return "A thread cannot unmount under a native frame. Make this call on a platform thread, "
               "or do the blocking work after the native call has returned.";
    default:
        break;
    }
    return fmt::format("Look in the pinned stack for {}a class initialiser or a native frame, and "
                       "move the blocking call out from under it.",
                       monitorsPin ? "synchronized, " : "");
}

} // namespace loomglass
