#include "app/reports/diff_report.h"

#include "app/reports/json_writer.h"
#include "app/reports/snapshot_report.h"
#include "app/reports/terminal_text.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <ostream>

namespace loomglass {
namespace {

template <class Item>
std::span<const Item> largestOf(const std::vector<Item>& items, std::size_t top) {
    return std::span(items).first(top == 0 ? items.size() : std::min(top, items.size()));
}

void writeLeftOut(std::ostream& out, std::size_t count, std::size_t top) {
    if (top != 0 && count > top) {
        out << "\n... and " << formatCount(count - top, "more group") << '\n';
    }
}

void writeDiffStack(std::ostream& out, const Symbols& symbols, StackId stack) {
    for (const FrameId frame : symbols.stack(stack)) {
        out << "    at " + terminalText(toString(symbols.frame(frame))) + '\n';
    }
}

void writeDiffGroup(JsonWriter& json, const Symbols& symbols, GroupKey key) {
    json.field("state", nameOf(key.state));
    json.array("frames", [&] {
        for (const FrameId frame : symbols.stack(key.stack)) {
            json.value(toString(symbols.frame(frame)));
        }
    });
}

} // namespace

void writeDiffText(std::ostream& out, const Diff& diff, std::size_t top) {
    out << "Before: " << terminalText(describeTarget(diff.before->target))
        << "\nAfter:  " << terminalText(describeTarget(diff.after->target)) << '\n'
        << diff.summary() << '\n';
    for (const GroupChange& each : largestOf(diff.changes, top)) {
        out << fmt::format("\n{}{} {}: {} to {} [{}]\n", each.growth() > 0 ? "+" : "",
                           formatCount(each.growth()), nameOf(each.change()),
                           formatCount(each.before), formatCount(each.after, "thread"),
                           nameOf(each.key.state));
        writeDiffStack(out, diff.homeOf(each).symbols, each.key.stack);
    }
    writeLeftOut(out, diff.changes.size(), top);
    for (const Group& group : largestOf(diff.unmoved.groups, top)) {
        const Thread& first = diff.after->threads[diff.unmoved.membersOf(group).front()];
        out << fmt::format("\n{} did not move [{}]{} #{} \"{}\"\n",
                           formatCount(group.count, "thread"), nameOf(group.key.state),
                           group.count == 1 ? "" : " such as", first.id,
                           terminalText(diff.after->nameOf(first)));
        writeDiffStack(out, diff.after->symbols, group.key.stack);
    }
    writeLeftOut(out, diff.unmoved.groups.size(), top);
}

void writeDiffJson(std::ostream& out, const Diff& diff, std::size_t top) {
    JsonWriter json(out);
    json.object([&] {
        json.field("before", diff.threadsBefore);
        json.field("after", diff.threadsAfter);
        json.field("sameProcess", diff.sameProcess);
        json.array("groups", [&] {
            for (const GroupChange& each : largestOf(diff.changes, top)) {
                json.object([&] {
                    json.field("change", nameOf(each.change()));
                    json.field("before", each.before);
                    json.field("after", each.after);
                    writeDiffGroup(json, diff.homeOf(each).symbols, each.key);
                });
            }
        });
        json.array("unmoved", [&] {
            for (const Group& group : largestOf(diff.unmoved.groups, top)) {
                json.object([&] {
                    json.field("count", group.count);
                    writeDiffGroup(json, diff.after->symbols, group.key);
                    json.array("threads", [&] {
                        for (const ThreadIndex index : diff.unmoved.membersOf(group)) {
                            json.value(diff.after->threads[index].id);
                        }
                    });
                });
            }
        });
    });
}

} // namespace loomglass
