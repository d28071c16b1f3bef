#include "models/analysis/groups.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <cmath>

namespace loomglass {
namespace {

constexpr std::uint32_t minGrowth = 10;
/// Until then, growth looks just like a server that warms up and whose threads will end.
constexpr Duration warmUp = std::chrono::minutes(1);
/// The share of a group that may go on without clearing it of suspicion.
constexpr double maxShareLeft = 0.02;

struct Headcount {
    Duration ago{};
    std::uint32_t count = 0;
};

bool isAtRest(const Thread& thread) {
    using enum ThreadState;
    return thread.kind != ThreadKind::Carrier && (thread.state == Sleep || thread.state == Wait ||
                                                  thread.state == Io || thread.state == Lock);
}

/// A recording that was read from another keyframe can number its stacks differently.
bool isSameStack(const Snapshot& a, const Snapshot& b, StackId stack) {
    return stack < a.symbols.stackCount() &&
           std::ranges::equal(
               a.symbols.stack(stack), b.symbols.stack(stack),
               [&](FrameId x, FrameId y) { return a.symbols.frame(x) == b.symbols.frame(y); });
}

/// The look from which the group has kept growing with next to none of it moving on, if any.
std::optional<Headcount> startOfGrowth(const Inquiry& inquiry, Inquiry::Threads members,
                                       std::span<const Headcount> past) {
    const auto start = std::ranges::find_if(past, [](auto& look) { return look.count > 0; });
    if (start == past.end() || start->ago < lasting || members.size() < start->count + minGrowth) {
        return std::nullopt;
    }
    const auto thereSince = [&](Duration ago) {
        return std::ranges::count_if(
            members, [&](ThreadIndex index) { return inquiry.waited(index) >= ago; });
    };
    const bool allStayed = std::all_of(start, past.end(), [&](const Headcount& look) {
        return static_cast<double>(thereSince(look.ago)) >= look.count * (1 - maxShareLeft);
    });
    // One burst is no leak: each half of the time must have brought a fair part of the growth.
    const auto growth = std::ssize(members) - start->count;
    const auto late = std::ssize(members) - thereSince(start->ago / 2);
    return allStayed && late * 5 >= growth && late * 10 <= growth * 9 ? std::optional(*start)
                                                                      : std::nullopt;
}

void reportLeak(Inquiry& inquiry, Inquiry::Threads members, const Headcount& start) {
    using Seconds = std::chrono::duration<double>;
    const Snapshot& snapshot = inquiry.snapshot();
    const double rate =
        static_cast<double>(members.size() - start.count) / Seconds(start.ago).count();
    // At this rate, the threads that were there before we looked took this long to gather too.
    const bool warm = Seconds(static_cast<double>(members.size()) / rate) >= warmUp;
    const auto task = taskFrame(snapshot.symbols, inquiry.thread(members.front()).stack);
    const std::string place = inquiry.at(inquiry.site(members.front()));
    Duration youngest = Duration::max();
    for (const ThreadIndex index : members) {
        youngest = std::min(youngest, inquiry.waited(index));
    }

    Finding finding{
        .kind = "thread-leak",
        .severity = warm ? Severity::Warning : Severity::Info,
        .title = warm ? "Threads pile up" : "Threads may be piling up",
        .summary = fmt::format(
            "The group{} grew by {} threads a second over {}, to {}, and none of them moves on. "
            "Their ages run from {} to at least {}{}.",
            place, rate < 10 ? fmt::format("{:.1f}", rate) : formatCount(std::llround(rate)),
            formatDuration(start.ago), formatCount(std::ssize(members)),
            youngest < tickLength ? "0 s" : formatDuration(youngest),
            formatDuration(inquiry.longestWait(members)),
            task ? fmt::format(", and their task is in {}", snapshot.symbols.frame(*task).className)
                 : ""),
        .advice = fmt::format("{}End or cancel each of these threads with the work that started "
                              "it, as a structured scope or a closed executor does.",
                              warm ? ""
                                   : "A server that is warming up looks the same, so watch "
                                     "it for a minute. ")};
    inquiry.cite(finding, fmt::format("{} wait{}", threadWords(snapshot, members), place), members,
                 {inquiry.site(members.front()), task});
    inquiry.report(std::move(finding));
}

} // namespace

void findThreadLeaks(Inquiry& inquiry) {
    const Snapshot& snapshot = inquiry.snapshot();
    if (inquiry.earlier().size() < 2) {
        return;
    }
    std::vector<ThreadIndex> resting;
    snapshot.forEachThread([&](ThreadIndex index, const Thread& thread) {
        if (isAtRest(thread) && thread.stack != 0 && !inquiry.explained(index)) {
            resting.push_back(index);
        }
    });
    const Grouping lots = groupThreads(snapshot, resting);

    std::vector<std::vector<std::uint32_t>> countsByStack;
    for (const SnapshotPtr& look : inquiry.earlier()) {
        auto& counts = countsByStack.emplace_back(look->symbols.stackCount());
        look->forEachThread([&](ThreadIndex, const Thread& thread) {
            counts[thread.stack] += isAtRest(thread) ? 1 : 0;
        });
    }
    for (const Group& lot : lots.groups) {
        if (lot.count <= minGrowth) {
            break;
        }
        std::vector<Headcount> past;
        for (std::size_t i = 0; i < countsByStack.size(); ++i) {
            if (const Snapshot& look = *inquiry.earlier()[i];
                isSameStack(look, snapshot, lot.key.stack)) {
                past.push_back({snapshot.age(look.now), countsByStack[i][lot.key.stack]});
            }
        }
        const auto start = startOfGrowth(inquiry, lots.membersOf(lot), past);
        if (start && !isIdleWorker(snapshot.symbols, lot.key.stack)) {
            reportLeak(inquiry, lots.membersOf(lot), *start);
        }
    }
}

} // namespace loomglass
