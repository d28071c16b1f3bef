#include "models/analysis/groups.h"
#include "models/findings/rules.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

namespace loomglass {
namespace {

constexpr std::uint32_t minGrowth = 10;
/// Until then, growth looks just like a server that warms up and whose threads will end.
constexpr Duration warmUp = std::chrono::minutes(1);
/// The share of a group that may go on without clearing it of suspicion.
constexpr double maxShareLeft = 0.02;

/// Threads that keep waking are also those of long connections, which take a while to show an end.
constexpr Duration watchForAnEnd = std::chrono::seconds(9);

/// A group at an earlier look.
struct Headcount {
    Duration ago{};
    std::uint32_t count = 0;
    /// Of those, the ones that are gone by now.
    std::uint32_t ended = 0;
};

struct Growth {
    Headcount start;
    /// `since` for threads that rest, and `firstSeen` for those that keep waking.
    Tick Thread::* arrival = &Thread::since;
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

/// By stack.
std::vector<Headcount> headcounts(const Snapshot& look, const Snapshot& now) {
    std::vector<Headcount> counts(look.symbols.stackCount(), {now.age(look.now)});
    look.forEachThread([&](ThreadIndex index, const Thread& thread) {
        if (isAtRest(thread)) {
            ++counts[thread.stack].count;
            counts[thread.stack].ended +=
                index >= now.threads.size() || now.threads[index].id != thread.id ? 1 : 0;
        }
    });
    return counts;
}

/// The group has kept growing through these looks, and next to none of it has left.
bool pilesUp(const Snapshot& snapshot, Inquiry::Threads members, std::span<const Headcount> past,
             Tick Thread::* arrival) {
    const auto thereSince = [&](Duration ago) {
        return std::ranges::count_if(members, [&](ThreadIndex index) {
            return snapshot.age(snapshot.threads[index].*arrival) >= ago;
        });
    };
    const bool allStayed = std::ranges::all_of(past, [&](const Headcount& look) {
        return static_cast<double>(thereSince(look.ago)) >= look.count * (1 - maxShareLeft);
    });
    // One burst is no leak: each half of the time must have brought a fair part of the growth.
    const auto growth = std::ssize(members) - past.front().count;
    const auto late = std::ssize(members) - thereSince(past.front().ago / 2);
    return allStayed && late * 5 >= growth && late * 10 <= growth * 9;
}

std::optional<Growth> growthOf(const Snapshot& snapshot, Inquiry::Threads members,
                               std::span<const Headcount> past) {
    past = {std::ranges::find_if(past, &Headcount::count), past.end()};
    if (past.empty() || past.front().ago < lasting ||
        members.size() < past.front().count + minGrowth) {
        return std::nullopt;
    }
    if (pilesUp(snapshot, members, past, &Thread::since)) {
        return Growth{past.front()};
    }
    if (past.front().ago >= watchForAnEnd && std::ranges::none_of(past, &Headcount::ended) &&
        pilesUp(snapshot, members, past, &Thread::firstSeen)) {
        return Growth{past.front(), &Thread::firstSeen};
    }
    return std::nullopt;
}

void reportLeak(Inquiry& inquiry, Inquiry::Threads members, const Growth& growth) {
    const Headcount& start = growth.start;
    using Seconds = std::chrono::duration<double>;
    const Snapshot& snapshot = inquiry.snapshot();
    const double rate =
        static_cast<double>(members.size() - start.count) / Seconds(start.ago).count();
    // At this rate, the threads that were there before we looked took this long to gather too.
    const bool warm = Seconds(static_cast<double>(members.size()) / rate) >= warmUp;
    const auto task = taskFrame(snapshot.symbols, inquiry.thread(members.front()).stack);
    const std::string place = inquiry.at(inquiry.site(members.front()));
    const auto [youngest, oldest] =
        std::ranges::minmax(members | std::views::transform([&](ThreadIndex index) {
                                return snapshot.age(snapshot.threads[index].*growth.arrival);
                            }));

    Finding finding{
        .kind = "thread-leak",
        .severity = warm ? Severity::Warning : Severity::Info,
        .title = warm ? "Threads pile up" : "Threads may be piling up",
        .summary = fmt::format(
            "The group{} grew by {} threads a second over {}, to {}, and none of them {}. "
            "Their ages run from {} to at least {}{}.",
            place, rate < 10 ? fmt::format("{:.1f}", rate) : formatCount(std::llround(rate)),
            formatDuration(start.ago), formatCount(std::ssize(members)),
            growth.arrival == &Thread::since ? "moves on" : "ends, though they wake",
            youngest < tickLength ? "0 s" : formatDuration(youngest), formatDuration(oldest),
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

    std::vector<std::vector<Headcount>> countsByStack;
    for (const SnapshotPtr& look : inquiry.earlier()) {
        countsByStack.push_back(headcounts(*look, snapshot));
    }
    for (const Group& lot : lots.groups) {
        if (lot.count <= minGrowth) {
            break;
        }
        std::vector<Headcount> past;
        for (std::size_t i = 0; i < countsByStack.size(); ++i) {
            if (isSameStack(*inquiry.earlier()[i], snapshot, lot.key.stack)) {
                past.push_back(countsByStack[i][lot.key.stack]);
            }
        }
        const auto growth = growthOf(snapshot, lots.membersOf(lot), past);
        if (growth && !isIdleWorker(snapshot.symbols, lot.key.stack)) {
            reportLeak(inquiry, lots.membersOf(lot), *growth);
        }
    }
}

} // namespace loomglass
