#include "app/reports/snapshot_report.h"

#include "app/reports/json_writer.h"
#include "app/reports/rendered_frames.h"
#include "app/reports/terminal_text.h"
#include "models/store/figures.h"

#include <fmt/ranges.h>

#include <ostream>

namespace loomglass {
namespace {

/// "9,800 lock, 200 io"
std::string listNonZero(std::span<const std::uint32_t> counts,
                        std::span<const std::string_view> names) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (counts[i] > 0) {
            parts.push_back(fmt::format("{} {}", formatCount(counts[i]), names[i]));
        }
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

void writeNamedCounts(JsonWriter& json, std::string_view key, std::span<const std::uint32_t> counts,
                      std::span<const std::string_view> names) {
    json.object(key, [&] {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            json.field(names[i], counts[i]);
        }
    });
}

} // namespace

std::string describeTarget(const TargetInfo& target) {
    return fmt::format("{}{}{}", target.name,
                       target.pid == 0 ? "" : fmt::format(", pid {}", target.pid),
                       target.javaVersion.empty() ? "" : ", JDK " + target.javaVersion);
}

SnapshotReport::SnapshotReport(const Snapshot& snapshot, const SnapshotReportOptions& options)
    : snapshot_(snapshot), options_(options) {
    const auto selected = options.filter.select(snapshot);
    grouping_ = groupThreads(snapshot, selected);
    total_ = tally(selected);
}

SnapshotReport::Tally SnapshotReport::tally(std::span<const ThreadIndex> threads) const {
    Tally sums;
    for (const ThreadIndex index : threads) {
        const Thread& thread = snapshot_.threads[index];
        ++sums.kinds[static_cast<std::size_t>(thread.kind)];
        sums.states[static_cast<std::size_t>(thread.state)] += thread.kind == ThreadKind::Virtual;
        sums.cut += thread.stackCut;
        sums.unread += thread.stackUnread;
    }
    return sums;
}

std::span<const Group> SnapshotReport::shownGroups() const {
    const std::span<const Group> all = grouping_.groups;
    return options_.top == 0 ? all : all.first(std::min(options_.top, all.size()));
}

std::vector<std::string> SnapshotReport::caveats() const {
    std::vector<std::string> sentences;
    const CensusInfo& census = snapshot_.census;
    if (census.unlisted > 0) {
        sentences.push_back(fmt::format("The JVM counts {} that it does not list.",
                                        formatCount(census.unlisted, "virtual thread")));
    }
    if (total_.cut > 0) {
        sentences.push_back(fmt::format(
            "The outermost frames of {} are missing{}.", formatCount(total_.cut, "stack"),
            census.maxDepth == 0 ? "" : ": the limit is " + formatCount(census.maxDepth, "frame")));
    }
    if (total_.unread > 0 && snapshot_.target.source != SourceKind::Dump) {
        sentences.push_back(fmt::format("{} moved on too quickly for a stack to be read.",
                                        formatCount(total_.unread, "thread")));
    }
    if (!census.slowReason.empty()) {
        sentences.push_back("Stacks were read the slow way, through JVMTI: " + census.slowReason);
    }
    return sentences;
}

std::string SnapshotReport::textSummary() const {
    std::string text = terminalText(describeTarget(snapshot_.target)) + '\n';
    text += formatCount(grouping_.members.size(), "thread");
    if (!options_.filter.empty()) {
        text += " after the filter";
    }
    if (!grouping_.members.empty()) {
        text += fmt::format(" in {}: {}", formatCount(grouping_.groups.size(), "group"),
                            listNonZero(total_.kinds, kindNames));
    }
    if (const std::string states = listNonZero(total_.states, stateNames); !states.empty()) {
        text += "\nVirtual threads by state: " + states;
    }
    for (const std::string& limit : snapshot_.target.limits) {
        text += '\n' + terminalText(limit);
    }
    return text + '\n';
}

std::string SnapshotReport::textHeading(const Group& group, const Tally& members) const {
    std::string text =
        fmt::format("\n{} {} [{}]", listNonZero(members.kinds, kindNames),
                    group.count == 1 ? "thread" : "threads", nameOf(group.key.state));
    const Thread& first = snapshot_.threads[grouping_.membersOf(group).front()];
    if (!options_.threads) {
        text += (group.count == 1 ? " " : " such as ") + textLine(first);
    }
    return text + '\n';
}

std::string SnapshotReport::textLine(const Thread& thread) const {
    std::string text = fmt::format("#{}", thread.id);
    if (const auto name = snapshot_.nameOf(thread); !name.empty()) {
        text += fmt::format(" \"{}\"", terminalText(name));
    }
    if (const Carrier* carrier = snapshot_.carrierOf(thread)) {
        text += carrier->id == 0 ? " on a carrier" : fmt::format(" on carrier #{}", carrier->id);
    }
    return text;
}

void SnapshotReport::writeText(std::ostream& out) const {
    out << textSummary();
    RenderedFrames frames(snapshot_.symbols, terminalText);
    std::size_t threadsLeft = grouping_.members.size();
    for (const Group& group : shownGroups()) {
        const Tally members = tally(grouping_.membersOf(group));
        std::string text = textHeading(group, members);
        for (const FrameId frame : snapshot_.symbols.stack(group.key.stack)) {
            text.append("    at ").append(frames[frame]).append("\n");
        }
        if (members.cut > 0) {
            text += "    ... the outer frames are cut\n";
        }
        if (members.unread > 0) {
            text +=
                fmt::format("    ({} could not be read)\n", formatCount(members.unread, "stack"));
        }
        out << text;
        if (options_.threads) {
            for (const ThreadIndex index : grouping_.membersOf(group)) {
                out << "  " + textLine(snapshot_.threads[index]) + '\n';
            }
        }
        threadsLeft -= group.count;
    }
    if (threadsLeft > 0) {
        out << fmt::format("\n... and {} in {}\n", formatCount(threadsLeft, "more thread"),
                           formatCount(grouping_.groups.size() - options_.top, "group"));
    }
}

void SnapshotReport::writeGroups(JsonWriter& json) const {
    RenderedFrames frames(snapshot_.symbols, JsonWriter::quote);
    for (const Group& group : shownGroups()) {
        const Tally members = tally(grouping_.membersOf(group));
        json.object([&] {
            json.field("count", group.count);
            json.field("state", nameOf(group.key.state));
            json.array("frames", [&] {
                for (const FrameId frame : snapshot_.symbols.stack(group.key.stack)) {
                    json.literal(frames[frame]);
                }
            });
            if (members.cut > 0) {
                json.field("cut", members.cut);
            }
            if (members.unread > 0) {
                json.field("unread", members.unread);
            }
        });
    }
}

void SnapshotReport::writeThreads(JsonWriter& json) const {
    const auto groups = shownGroups();
    for (std::size_t position = 0; position < groups.size(); ++position) {
        for (const ThreadIndex index : grouping_.membersOf(groups[position])) {
            const Thread& thread = snapshot_.threads[index];
            json.object([&] {
                json.field("id", thread.id);
                json.field("name", snapshot_.nameOf(thread));
                json.field("kind", nameOf(thread.kind));
                json.field("state", nameOf(thread.state));
                const Carrier* carrier = snapshot_.carrierOf(thread);
                if (carrier && carrier->id != 0) {
                    json.field("carrier", carrier->id);
                } else {
                    json.field("carrier", nullptr);
                }
                json.field("group", position);
                if (thread.container < snapshot_.containers.size()) {
                    json.field("container",
                               snapshot_.texts[snapshot_.containers[thread.container].name]);
                }
            });
        }
    }
}

void SnapshotReport::writeJson(std::ostream& out) const {
    JsonWriter json(out);
    json.object([&] {
        json.object("target", [&] {
            json.field("name", snapshot_.target.name);
            json.field("pid", snapshot_.target.pid);
            json.field("javaVersion", snapshot_.target.javaVersion);
        });
        writeNamedCounts(json, "counts", total_.kinds, kindNames);
        writeNamedCounts(json, "states", total_.states, stateNames);
        json.field("unlisted", snapshot_.census.unlisted);
        json.array("caveats", [&] {
            for (const auto& sentences : {caveats(), snapshot_.target.limits}) {
                for (const std::string& sentence : sentences) {
                    json.value(sentence);
                }
            }
        });
        json.field("groupCount", grouping_.groups.size());
        json.array("groups", [&] { writeGroups(json); });
        if (options_.threads) {
            json.array("threads", [&] { writeThreads(json); });
        }
    });
}

} // namespace loomglass
