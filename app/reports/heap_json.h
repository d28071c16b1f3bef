#pragma once

#include "app/reports/json_writer.h"
#include "models/analysis/heap_rollup.h"
#include "models/ports/heap.h"

// The fields of `HeapReport`'s JSON documents.

namespace loomglass {

/// All of them if `top` is 0.
template <class Row>
std::span<const Row> topRows(const std::vector<Row>& rows, std::size_t top) {
    return std::span(rows).first(top == 0 ? rows.size() : std::min(top, rows.size()));
}

void writeCountFields(JsonWriter& json, const HeapCount& count, std::size_t top);
void writeHolderFields(JsonWriter& json, const HoldersResult& result, std::size_t top);
void writeMemoryFields(JsonWriter& json, const HoldersResult& result, std::size_t top);
void writeTagSetFields(JsonWriter& json, const std::vector<TagSet>& sets);
void writeObjectFields(JsonWriter& json, const std::vector<TaggedObject>& objects);
void writePathFields(JsonWriter& json, const RootPath& path);

} // namespace loomglass
