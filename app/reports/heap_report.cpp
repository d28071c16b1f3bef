#include "app/reports/heap_report.h"

#include "app/reports/heap_json.h"
#include "app/reports/terminal_text.h"
#include "models/analysis/filter.h"
#include "models/store/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ostream>

namespace loomglass {
namespace {

using HeapCells = std::vector<std::string>;

/// All columns but the last are figures. Says how many rows `top` has left out.
template <class Row, class ToCells>
void writeHeapTable(std::ostream& out, HeapCells header, const std::vector<Row>& rows,
                    std::size_t top, ToCells toCells) {
    std::vector<HeapCells> lines{std::move(header)};
    std::ranges::transform(topRows(rows, top), std::back_inserter(lines), toCells);
    std::vector<std::size_t> widths(lines.front().size() - 1);
    for (const HeapCells& line : lines) {
        std::ranges::transform(
            widths, line, widths.begin(),
            [](std::size_t most, const std::string& cell) { return std::max(most, cell.size()); });
    }
    for (const HeapCells& line : lines) {
        for (std::size_t i = 0; i < widths.size(); ++i) {
            out << fmt::format("{:>{}}  ", line[i], widths[i]);
        }
        out << terminalText(line.back()) << '\n';
    }
    if (const std::size_t left = rows.size() + 1 - lines.size(); left > 0) {
        out << fmt::format("... and {} more; --top shows them\n", formatCount(left));
    }
}

std::string heapGroupTitle(const Snapshot& snapshot, GroupKey group) {
    const Frame* title = snapshot.symbols.titleFrame(group.stack);
    return fmt::format("{}, {}", nameOf(group.state),
                       title != nullptr ? toString(*title) : "no frames");
}

void writeClassTable(std::ostream& out, const HeapCount& count, std::size_t top) {
    std::map<std::string_view, int> namesakes;
    HeapShare total;
    for (const ClassCount& row : count.classes) {
        ++namesakes[row.name];
        total = {total.count + row.count, total.bytes + row.bytes};
    }
    HeapCells header{"OBJECTS", "BYTES", "CLASS"};
    if (count.since) {
        header = {"OBJECTS", "CHANGE", "BYTES", "CHANGE", "CLASS"};
    }
    writeHeapTable(out, header, count.classes, top, [&](const ClassCount& row) -> HeapCells {
        std::string name = sourceName(row.name);
        if (namesakes[row.name] > 1) {
            name +=
                row.id != 0 ? "  (loader " + row.loader + ')' : "  (--loaders names its loader)";
        }
        if (!count.since) {
            return {formatCount(row.count), formatBytes(row.bytes), name};
        }
        return {formatCount(row.count),
                row.countChange ? formatChange(*row.countChange, formatCount) : "unknown",
                formatBytes(row.bytes),
                row.bytesChange ? formatChange(*row.bytesChange, formatBytes) : "unknown", name};
    });
    out << fmt::format("{}{}, {}.", formatCount(total.count, "object"),
                       count.reachable ? " reachable" : "", formatBytes(total.bytes));
    if (count.since) {
        out << fmt::format(" Changes are since the count {} before.",
                           formatDuration(count.pause.time - *count.since));
    }
    out << '\n';
}

void writeHolderTables(std::ostream& out, const HoldersResult& result, std::size_t top) {
    const Holders& holders = result.holders;
    out << '\n';
    writeHeapTable(out, {"OBJECTS", "BYTES", "HELD BY"}, allRoots(holders), top,
                   [](const RootHolder& root) -> HeapCells {
                       return {formatCount(root.count), formatBytes(root.bytes),
                               describeRoot(root.kind, root.name)};
                   });
    if (holders.stacks.empty()) {
        return;
    }
    out << '\n';
    writeHeapTable(out, {"OBJECTS", "BYTES", "THREADS", "SUCH AS", "STATE", "IN"},
                   holdingsByGroup(holders, *result.snapshot), top,
                   [&](const SlotHolding& holding) -> HeapCells {
                       return {formatCount(holding.total.count),
                               formatBytes(holding.total.bytes),
                               formatCount(holding.threads.size()),
                               fmt::format("#{}", holding.threads.front()),
                               std::string(nameOf(holding.group.value_or(GroupKey()).state)),
                               holders.frames[holding.frame] + ", " + describeSlot(holding.slot)};
                   });
}

void writeMemoryTables(std::ostream& out, const HoldersResult& result, std::size_t top) {
    const Snapshot& snapshot = *result.snapshot;
    out << '\n';
    writeHeapTable(out, {"THREADS", "HELD", "STACK CHUNKS", "THREADLOCALS", "GROUP"},
                   bytesByGroup(result.memory, snapshot, Filter().select(snapshot)), top,
                   [&](const GroupBytes& group) -> HeapCells {
                       return {formatCount(group.threads), formatCount(group.sum.held),
                               formatBytes(group.sum.chunkBytes), formatBytes(group.sum.localBytes),
                               heapGroupTitle(snapshot, group.group)};
                   });
    out << "HELD counts the objects of " << terminalText(result.memory.subject) << ".\n";
    if (!result.memory.locals.empty()) {
        out << '\n';
        writeHeapTable(out, {"THREADS", "BYTES", "THREADLOCAL"}, result.memory.locals, top,
                       [](const ThreadLocalUse& use) -> HeapCells {
                           return {formatCount(use.threads.size()), formatBytes(use.bytes),
                                   use.name + " -> " + sourceName(use.valueClass)};
                       });
    }
}

} // namespace

void HeapReport::write(const HeapCount& count) const {
    if (JsonWriter json(out_); json_) {
        json.object([&] { writeCountFields(json, count, top_); });
        return;
    }
    writeClassTable(out_, count, top_);
    out_ << describePause(count.pause) << '\n';
}

void HeapReport::write(const HoldersResult& result, bool holders, bool threads) const {
    const HeapCount count{
        .reachable = true, .pause = result.holders.pause, .classes = result.holders.classes};
    if (JsonWriter json(out_); json_) {
        json.object([&] {
            json.field("subject", result.holders.subject);
            writeCountFields(json, count, top_);
            holders ? writeHolderFields(json, result, top_) : void();
            threads ? writeMemoryFields(json, result, top_) : void();
        });
        return;
    }
    out_ << describePause(count.pause) << '\n';
    if (holders) {
        out_ << '\n';
        writeClassTable(out_, count, top_);
        writeHolderTables(out_, result, top_);
    }
    if (threads) {
        writeMemoryTables(out_, result, top_);
    }
}

void HeapReport::write(const std::vector<TagSet>& sets) const {
    if (JsonWriter json(out_); json_) {
        json.object([&] { writeTagSetFields(json, sets); });
    } else if (!sets.empty()) {
        writeHeapTable(out_, {"TAGGED", "ALIVE", "FREED", "BYTES", "SET"}, sets, 0,
                       [](const TagSet& set) -> HeapCells {
                           return {formatCount(set.tagged), formatCount(set.alive()),
                                   formatCount(set.freed()), formatBytes(set.bytes()),
                                   fmt::format("{}  ({})", set.name, set.source)};
                       });
    }
}

void HeapReport::write(const std::vector<TaggedObject>& objects) const {
    if (JsonWriter json(out_); json_) {
        json.object([&] { writeObjectFields(json, objects); });
        return;
    }
    writeHeapTable(out_, {"NUMBER", "BYTES", "CLASS"}, objects, 0,
                   [](const TaggedObject& object) -> HeapCells {
                       return {std::to_string(object.number), formatBytes(object.bytes),
                               sourceName(object.className)};
                   });
}

void HeapReport::write(const RootPath& path) const {
    if (JsonWriter json(out_); json_) {
        json.object([&] { writePathFields(json, path); });
        return;
    }
    for (const std::string& line : describePath(path)) {
        out_ << terminalText(line) << '\n';
    }
    out_ << describePause(path.pause) << '\n';
}

} // namespace loomglass
