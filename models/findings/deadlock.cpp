#include "models/findings/pin_evidence.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <map>

namespace loomglass {
namespace {

using Cycle = std::vector<ThreadIndex>;
constexpr std::size_t maxEdgesCited = 8;

bool hasTimeout(const Thread& thread) {
    return thread.activity == Activity::ParkedTimed || thread.activity == Activity::WaitingTimed;
}

/// Cycles at the same frames come from one fault in the code.
std::vector<std::vector<Cycle>> cyclesBySites(const Inquiry& inquiry, std::vector<Cycle> cycles) {
    std::map<std::vector<std::optional<FrameId>>, std::size_t> lotOfSites;
    std::vector<std::vector<Cycle>> lots;
    for (Cycle& cycle : cycles) {
        std::vector<std::optional<FrameId>> sites;
        for (const ThreadIndex index : cycle) {
            if (const auto site = inquiry.site(index); std::ranges::count(sites, site) == 0) {
                sites.push_back(site);
            }
        }
        std::ranges::sort(sites);
        const auto [entry, isNew] = lotOfSites.try_emplace(std::move(sites), lots.size());
        (isNew ? lots.emplace_back() : lots[entry->second]).push_back(std::move(cycle));
    }
    return lots;
}

std::string cycleSentence(const Inquiry& inquiry, const Cycle& cycle) {
    const auto who = [&](std::size_t i) { return threadWords(inquiry.snapshot(), cycle[i]); };
    const auto where = [&](std::size_t i) { return inquiry.at(inquiry.site(cycle[i])); };
    Duration shortest = Duration::max();
    for (const ThreadIndex index : cycle) {
        shortest = std::min(shortest, inquiry.waited(index));
    }
    const std::string time = inquiry.forAtLeast(shortest);
    const std::string_view tense = inquiry.oneLook() ? "are" : "have been";
    if (cycle.size() == 1) {
        return fmt::format("{} {} waiting for itself{}{}", who(0),
                           inquiry.oneLook() ? "is" : "has been", where(0), time);
    }
    if (cycle.size() == 2 && where(0) == where(1)) {
        return fmt::format("{} and {} {} waiting for each other{}{}", who(0), who(1), tense, time,
                           where(0));
    }
    if (cycle.size() == 2) {
        return fmt::format("{}{} and {}{} {} waiting for each other{}", who(0), where(0), who(1),
                           where(1), tense, time);
    }
    return fmt::format("{} {} waiting for each other in a cycle{}, among them {}{}",
                       formatCount(std::ssize(cycle), "thread"), tense, time, who(0), where(0));
}

std::string_view cycleAdvice(const Inquiry& inquiry, const Cycle& cycle) {
    const auto involves = [&](ResourceKind kind) {
        return std::ranges::any_of(cycle, [&](ThreadIndex index) {
            return inquiry.snapshot().resources[inquiry.thread(index).waitsOn].kind == kind;
        });
    };
    if (involves(ResourceKind::ClassInit)) {
        return "Keep these class initialisers from depending on each other or on another thread, "
               "or initialise the classes on one thread at start-up.";
    }
    if (involves(ResourceKind::Join) || involves(ResourceKind::Future)) {
        return "Do not wait for a thread or task that needs you to go on: release your locks "
               "first, or let only one side wait.";
    }
    if (cycle.size() == 1 && involves(ResourceKind::ReadWriteLock)) {
        return "A read lock cannot be upgraded: release it before you take the write lock.";
    }
    return "Take these locks in the same order everywhere, or release one before taking the next.";
}

void reportCycles(Inquiry& inquiry, const std::vector<Cycle>& alike, bool timed) {
    const WaitGraph& graph = inquiry.graph();
    const Cycle& cycle = alike.front();
    Finding finding{.kind = "deadlock",
                    .severity = timed ? Severity::Warning : Severity::Critical,
                    .title = timed ? "Deadlock until a timeout" : "Deadlock",
                    .advice = std::string(cycleAdvice(inquiry, cycle))};
    for (const ThreadIndex& index : std::span(cycle).first(std::min(maxEdgesCited, cycle.size()))) {
        inquiry.cite(finding,
                     fmt::format("{}{} is {}", threadWords(inquiry.snapshot(), index),
                                 inquiry.at(inquiry.site(index)), waitWords(graph, index)),
                     {&index, 1});
    }
    std::vector<ThreadIndex> others;
    for (const Cycle& each : alike) {
        std::ranges::copy(inquiry.unexplained(each), std::back_inserter(others));
    }
    inquiry.citeByStack(finding, others, [](Inquiry::Threads lot) {
        return fmt::format("also {} in a cycle", byNumber(lot.size(), "waits", "wait"));
    });

    finding.summary = capitalised(cycleSentence(inquiry, cycle));
    if (alike.size() > 1) {
        finding.summary +=
            fmt::format("; there are {} like this", formatCount(std::ssize(alike), "cycle"));
    }
    if (const std::size_t behind = inquiry.citeBehind(finding); behind > 0) {
        finding.summary += fmt::format("; {} more {} behind them", formatCount(behind),
                                       byNumber(behind, "waits", "wait"));
    }
    const std::vector<ThreadIndex> blockade = carrierBlockade(inquiry);
    const std::size_t starved = inquiry.unexplained(graph.queued()).size();
    if (!timed && !blockade.empty() && inquiry.unexplained(blockade).empty() && starved > 0) {
        inquiry.citeQueued(finding);
        finding.summary += fmt::format("; they pin every carrier, so {} cannot run",
                                       formatCount(starved, "other thread"));
    }
    finding.summary += inquiry.oneLook() ? ". One dump cannot prove it, because it reads threads "
                                           "one by one: take another."
                       : timed           ? ". One of the waits has a timeout, which will end it."
                                         : ".";
    inquiry.report(std::move(finding));
}

} // namespace

void findDeadlocks(Inquiry& inquiry) {
    for (const bool timed : {false, true}) {
        auto cycles = inquiry.graph().cycles([&](ThreadIndex index) {
            return inquiry.lasted(index) && !inquiry.explained(index) &&
                   (timed || !hasTimeout(inquiry.thread(index)));
        });
        for (const auto& alike : cyclesBySites(inquiry, std::move(cycles))) {
            // Through a read lock, one cycle can be behind another.
            if (!inquiry.explained(alike.front().front())) {
                reportCycles(inquiry, alike, timed);
            }
        }
    }
}

} // namespace loomglass
