#include "models/analysis/diff.h"

#include "models/store/figures.h"
#include "models/store/symbol_table.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/core.h>

namespace loomglass {
namespace {

/// Gives the stacks of one snapshot the ids that they have in a table common to both.
class StackTranslator {
public:
    StackTranslator(const Symbols& from, SymbolTable& to)
        : from_(from), to_(to), frames_(from.frameCount()) {}

    GroupKey operator()(GroupKey key) {
        std::vector<FrameId> stack;
        for (const FrameId id : from_.stack(key.stack)) {
            std::optional<FrameId>& known = frames_[id];
            if (!known) {
                // A stack trace does not name a native method's file, so a dump has none.
                Frame frame = from_.frame(id);
                frame.file = frame.line == Frame::nativeLine ? "" : frame.file;
                known = to_.intern(frame);
            }
            stack.push_back(*known);
        }
        return {to_.intern(stack), key.state};
    }

private:
    const Symbols& from_;
    SymbolTable& to_;
    std::vector<std::optional<FrameId>> frames_;
};

std::uint64_t packedKey(GroupKey key) {
    return std::uint64_t{key.stack} << 8 | static_cast<std::uint8_t>(key.state);
}

} // namespace

Change GroupChange::change() const {
    if (before == 0 || after == 0) {
        return before == 0 ? Change::Came : Change::Went;
    }
    return after > before ? Change::Grew : Change::Shrank;
}

Diff diffSnapshots(SnapshotPtr before, SnapshotPtr after, const ThreadChoice& choice,
                   bool oneSource) {
    const Grouping earlier = groupThreads(*before, choice.select(*before));
    const Grouping later = groupThreads(*after, choice.select(*after));
    Diff diff{.threadsBefore = earlier.members.size(), .threadsAfter = later.members.size()};
    diff.sameProcess = oneSource || before->target.pid == after->target.pid ||
                       before->target.pid == 0 || after->target.pid == 0;

    Symbols common;
    SymbolTable table(common);
    StackTranslator fromBefore(before->symbols, table);
    StackTranslator fromAfter(after->symbols, table);

    struct Was {
        std::uint32_t group;
        ThreadIndex index;
    };
    boost::unordered_flat_map<std::uint64_t, std::uint32_t> positions;
    boost::unordered_flat_map<ThreadId, Was> threadsBefore(earlier.members.size());
    for (const Group& group : earlier.groups) {
        const auto position = static_cast<std::uint32_t>(diff.changes.size());
        positions.emplace(packedKey(fromBefore(group.key)), position);
        diff.changes.push_back({group.count, 0, group.key});
        for (const ThreadIndex index : earlier.membersOf(group)) {
            threadsBefore.emplace(before->threads[index].id, Was{position, index});
        }
    }

    const auto stayed = [&](const Thread& thread, std::uint32_t group) {
        const auto was = threadsBefore.find(thread.id);
        return was != threadsBefore.end() && was->second.group == group && !thread.stackUnread &&
               before->nameOf(before->threads[was->second.index]) == after->nameOf(thread) &&
               (!oneSource || after->age(thread.since) >= after->age(before->now));
    };
    std::vector<ThreadIndex> unmoved;
    for (const Group& group : later.groups) {
        const auto known = positions.find(packedKey(fromAfter(group.key)));
        if (known == positions.end()) {
            diff.changes.push_back({0, group.count, group.key});
            continue;
        }
        diff.changes[known->second].after = group.count;
        diff.changes[known->second].key = group.key;
        for (const ThreadIndex index : later.membersOf(group)) {
            if (diff.sameProcess && stayed(after->threads[index], known->second)) {
                unmoved.push_back(index);
            }
        }
    }

    std::erase_if(diff.changes, [](const GroupChange& each) { return each.growth() == 0; });
    std::ranges::sort(diff.changes, std::greater{}, [](const GroupChange& each) {
        return std::tuple(std::abs(each.growth()), each.growth(), each.after, each.key);
    });
    diff.unmoved = groupThreads(*after, unmoved);
    diff.before = std::move(before);
    diff.after = std::move(after);
    return diff;
}

std::string Diff::summary() const {
    const Duration gap = after->time - before->time;
    const bool timed = before->time != WallTime{} && after->time != WallTime{};
    return fmt::format("From {} to {}{}. {} changed in size. {}", formatCount(threadsBefore),
                       formatCount(threadsAfter, "thread"),
                       timed ? fmt::format(", {} {}", formatDuration(abs(gap)),
                                           gap < Duration{} ? "earlier" : "later")
                             : "",
                       changes.empty() ? "No group" : formatCount(changes.size(), "group"),
                       sameProcess
                           ? formatCount(unmoved.members.size(), "thread") + " did not move."
                           : "These are different processes, so single threads are not compared.");
}

std::string Diff::caveat() const {
    return before->target.limits == after->target.limits
               ? ""
               : "The two sources cannot show the same things, so some differences may be theirs "
                 "and not the program's.";
}

} // namespace loomglass
