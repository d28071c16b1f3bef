#include "app/sources/dumps/timeline.h"

#include "app/sources/dumps/merge.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace loomglass::dumps {
namespace {

using namespace std::chrono_literals;

/// Enough for someone to type the second command.
constexpr Duration sameMoment = 30s;
/// One for each second around it. Each use costs the whole print again.
constexpr int maxUsesOfPrint = 64;

bool isDatedPrint(const Dump& dump) {
    return dump.format == Format::Print && dump.time;
}

bool couldMerge(const Dump& full, const Dump& print) {
    return full.format != Format::Print && full.time && isDatedPrint(print) &&
           (print.pid == 0 || print.pid == full.pid);
}

/// `Thread.print` gives the JVM's local time and no zone. This finds the difference to our zone
/// that lets the most prints meet a full dump, whose time is UTC.
Duration zoneShift(const std::vector<Dump>& dumps) {
    using QuarterHours = std::chrono::duration<std::int64_t, std::ratio<900>>;
    std::map<Duration, int> votes{{Duration{}, 0}};
    for (const Dump& full : dumps) {
        for (const Dump& print : dumps) {
            if (couldMerge(full, print)) {
                const Duration gap = *full.time - *print.time;
                const Duration shift = std::chrono::round<QuarterHours>(gap);
                if (abs(gap - shift) <= sameMoment && abs(shift) <= 26h) {
                    ++votes[shift];
                }
            }
        }
    }
    const auto rank = [](const auto& vote) { return std::pair(vote.second, -abs(vote.first)); };
    return std::ranges::max_element(votes, {}, rank)->first;
}

void mergePrints(std::vector<Dump>& dumps) {
    std::vector<int> uses(dumps.size());
    for (Dump& full : dumps) {
        const auto distance = [&](const Dump& print) {
            return couldMerge(full, print) ? abs(*full.time - *print.time) : Duration::max();
        };
        const auto nearest = std::ranges::min_element(dumps, {}, distance);
        if (distance(*nearest) <= sameMoment && uses[nearest - dumps.begin()]++ < maxUsesOfPrint) {
            merge(full, *nearest);
        }
    }
    std::vector<Dump> left;
    for (std::size_t i = 0; i < dumps.size(); ++i) {
        if (uses[i] == 0) {
            left.push_back(std::move(dumps[i]));
        }
    }
    dumps = std::move(left);
}

} // namespace

std::vector<Dump> arrange(std::vector<Dump> dumps, std::vector<std::string>& warnings) {
    if (const Duration shift = zoneShift(dumps); shift != Duration{}) {
        warnings.push_back(fmt::format("Thread.print names no time zone. Its clock is taken to be "
                                       "{} off, since it then meets a full dump.",
                                       formatDuration(abs(shift))));
        for (Dump& dump : dumps) {
            if (isDatedPrint(dump)) {
                *dump.time += shift;
            }
        }
    }
    mergePrints(dumps);
    // Dumps of the same second stay in the order in which they were read.
    std::multimap<std::optional<WallTime>, Dump> byTime;
    for (Dump& dump : dumps) {
        const std::optional<WallTime> time = dump.time;
        byTime.emplace(time, std::move(dump));
    }
    std::ranges::transform(byTime, dumps.begin(),
                           [](auto& each) { return std::move(each.second); });

    const auto leaveOut = [&](std::string_view why, auto unwanted) {
        if (const std::size_t count = std::erase_if(dumps, unwanted); count > 0) {
            warnings.push_back(fmt::format("Left out {} {}.", formatCount(count, "dump"), why));
        }
    };
    if (dumps.back().time) {
        leaveOut("without a time", [](const Dump& dump) { return !dump.time; });
    }
    std::int64_t pid = 0;
    for (const Dump& dump : dumps) {
        pid = dump.pid != 0 ? dump.pid : pid;
    }
    leaveOut(fmt::format("of another process than the newest, {}", pid),
             [&](const Dump& dump) { return dump.pid != 0 && dump.pid != pid; });
    for (Dump& dump : dumps) {
        dump.pid = pid;
    }
    return dumps;
}

} // namespace loomglass::dumps
