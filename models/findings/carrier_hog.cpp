#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {
namespace {

std::string hogTimeWords(const Inquiry& inquiry, ThreadIndex hog) {
    const Duration time = inquiry.mountedFor(hog);
    return inquiry.mountIsTimed(hog) ? " for " + formatDuration(time) : inquiry.forAtLeast(time);
}

} // namespace

void findCarrierHogs(Inquiry& inquiry) {
    constexpr std::size_t maxHogsCited = 8;
    const WaitGraph& graph = inquiry.graph();
    const Inquiry::Threads mounted = graph.mounted();
    // While one carrier still takes turns, a long queue is load and not starvation.
    const auto stays = [&](ThreadIndex index) { return inquiry.mountedFor(index) >= lasting; };
    if (inquiry.oneLook() || !std::ranges::all_of(mounted, stays) || !inquiry.starving()) {
        return;
    }
    const auto& scheduler = inquiry.snapshot().scheduler;
    std::vector<ThreadIndex> hogs = inquiry.unexplained(mounted);
    std::erase_if(hogs, [&](ThreadIndex index) {
        return inquiry.thread(index).state != ThreadState::Running || inquiry.blocksCarrier(index);
    });
    if (hogs.empty() || (scheduler && std::ssize(mounted) < scheduler->parallelism)) {
        return;
    }
    std::ranges::sort(hogs, std::greater(),
                      [&](ThreadIndex index) { return inquiry.mountedFor(index); });

    Finding finding{
        .kind = "carrier-hog",
        .severity = Severity::Warning,
        .title = "Busy threads keep the carriers",
        .summary = fmt::format(
            "{} {} kept {} of {} without unmounting, {}{}{}. {}.",
            formatCount(std::ssize(hogs), "running thread"), byNumber(hogs.size(), "has", "have"),
            hogs.size(), formatCount(graph.carrierCount(), "carrier"),
            threadWords(inquiry.snapshot(), hogs.front()), hogTimeWords(inquiry, hogs.front()),
            inquiry.at(inquiry.site(hogs.front())), capitalised(inquiry.queueClause())),
        .advice = "Virtual threads are not time-sliced. Run long computations on a pool of "
                  "platform threads, or call Thread.yield() in the loop."};
    for (const ThreadIndex& hog : std::span(hogs).first(std::min(maxHogsCited, hogs.size()))) {
        const Carrier* carrier = graph.carrierUnder(hog);
        inquiry.cite(finding,
                     fmt::format("{} has been mounted{}{} and is running{}",
                                 threadWords(inquiry.snapshot(), hog), hogTimeWords(inquiry, hog),
                                 carrier != nullptr && carrier->cpuTime
                                     ? fmt::format(", has used {} of CPU",
                                                   formatDuration(carrier->cpuSinceMounted))
                                     : "",
                                 inquiry.at(inquiry.site(hog))),
                     {&hog, 1});
    }
    inquiry.citeByStack(finding, hogs, [](Inquiry::Threads lot) {
        return fmt::format("also {} a carrier", byNumber(lot.size(), "keeps", "keep"));
    });
    inquiry.citeQueued(finding);
    inquiry.citeBehind(finding);
    inquiry.report(std::move(finding));
}

} // namespace loomglass
