#include "app/reports/heap_json.h"

#include "models/analysis/filter.h"

namespace loomglass {
namespace {

template <class Rows, class Fields>
void writeHeapRows(JsonWriter& json, std::string_view name, const Rows& rows, Fields fields) {
    json.array(name, [&] {
        for (const auto& row : rows) {
            json.object([&] { fields(row); });
        }
    });
}

void writePauseField(JsonWriter& json, const HeapPause& pause) {
    json.field("pauseSeconds", std::chrono::duration<double>(pause.length).count());
}

void writeGroupFields(JsonWriter& json, const Snapshot& snapshot, GroupKey group) {
    json.field("state", nameOf(group.state));
    json.array("frames", [&] {
        for (const FrameId frame : snapshot.symbols.stack(group.stack)) {
            json.value(toString(snapshot.symbols.frame(frame)));
        }
    });
}

void writeBytesFields(JsonWriter& json, const ThreadBytes& bytes) {
    json.field("held", bytes.held);
    json.field("chunkBytes", bytes.chunkBytes);
    json.field("threadLocalBytes", bytes.localBytes);
}

} // namespace

void writeCountFields(JsonWriter& json, const HeapCount& count, std::size_t top) {
    json.field("scope", heapScopeNames[static_cast<std::size_t>(count.scope)]);
    json.field("reachable", count.reachable);
    writePauseField(json, count.pause);
    writeHeapRows(json, "classes", topRows(count.classes, top), [&](const ClassCount& row) {
        json.field("name", row.name);
        json.field("count", row.count);
        json.field("bytes", row.bytes);
        if (row.id != 0) {
            json.field("loader", row.loader);
        }
        if (row.countChange && row.bytesChange) {
            json.field("countChange", *row.countChange);
            json.field("bytesChange", *row.bytesChange);
        }
    });
}

void writeHolderFields(JsonWriter& json, const HoldersResult& result, std::size_t top) {
    const Holders& holders = result.holders;
    const auto writeSlot = [&](const SlotHolding& holding) {
        json.field("frame", holders.frames[holding.frame]);
        json.field("slot", holding.slot);
        json.field("count", holding.total.count);
        json.field("bytes", holding.total.bytes);
    };
    writeHeapRows(json, "holders", topRows(holdingsByThread(holders), top),
                  [&](const SlotHolding& holding) {
                      json.field("thread", holding.threads.front());
                      writeSlot(holding);
                  });
    writeHeapRows(json, "holderGroups", topRows(holdingsByGroup(holders, *result.snapshot), top),
                  [&](const SlotHolding& holding) {
                      json.field("threads", holding.threads.size());
                      writeSlot(holding);
                      if (holding.group) {
                          writeGroupFields(json, *result.snapshot, *holding.group);
                      }
                  });
    writeHeapRows(json, "roots", topRows(holders.roots, top), [&](const RootHolder& root) {
        json.field("kind", nameOf(root.kind));
        if (!root.name.empty()) {
            json.field("name", root.name);
        }
        json.field("count", root.count);
        json.field("bytes", root.bytes);
    });
}

void writeMemoryFields(JsonWriter& json, const HoldersResult& result, std::size_t top) {
    const Snapshot& snapshot = *result.snapshot;
    std::vector<ThreadBytes> threads = result.memory.threads;
    std::ranges::sort(threads, std::greater(), &ThreadBytes::weight);
    writeHeapRows(json, "threads", topRows(threads, top), [&](const ThreadBytes& bytes) {
        json.field("id", bytes.thread);
        writeBytesFields(json, bytes);
    });
    writeHeapRows(json, "groups",
                  topRows(bytesByGroup(result.memory, snapshot, Filter().select(snapshot)), top),
                  [&](const GroupBytes& group) {
                      json.field("count", group.threads);
                      writeBytesFields(json, group.sum);
                      writeGroupFields(json, snapshot, group.group);
                  });
    writeHeapRows(json, "threadLocals", topRows(result.memory.locals, top),
                  [&](const ThreadLocalUse& use) {
                      json.field("name", use.name);
                      json.field("valueClass", use.valueClass);
                      json.field("threads", use.threads.size());
                      json.field("bytes", use.bytes);
                  });
}

void writeTagSetFields(JsonWriter& json, const std::vector<TagSet>& sets) {
    writeHeapRows(json, "sets", sets, [&](const TagSet& set) {
        json.field("name", set.name);
        json.field("source", set.source);
        json.field("tagged", set.tagged);
        json.field("alive", set.alive());
        json.field("freed", set.freed());
        json.field("bytes", set.bytes());
        writePauseField(json, set.pause);
    });
}

void writeObjectFields(JsonWriter& json, const std::vector<TaggedObject>& objects) {
    writeHeapRows(json, "objects", objects, [&](const TaggedObject& object) {
        json.field("number", object.number);
        json.field("class", object.className);
        json.field("bytes", object.bytes);
    });
}

void writePathFields(JsonWriter& json, const RootPath& path) {
    writePauseField(json, path.pause);
    json.field("reachable", !path.steps.empty());
    if (!path.steps.empty()) {
        json.object("root", [&] {
            json.field("kind", nameOf(path.kind));
            json.field(path.kind == RootKind::Stack ? "frame" : "name", path.name);
            if (path.kind == RootKind::Stack) {
                json.field("thread", path.thread);
                json.field("slot", path.slot);
            }
        });
    }
    writeHeapRows(json, "steps", path.steps, [&](const PathStep& step) {
        json.field("link", step.link);
        json.field("class", step.className);
        json.field("skipped", step.skipped);
    });
}

} // namespace loomglass
