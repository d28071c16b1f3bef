#pragma once

#include "agent/protocol/heap_generated.h"
#include "app/sources/stream/stream_decoder.h"
#include "models/store/holders.h"

namespace loomglass {

// These throw `protocol::Malformed`, and give no position that points nowhere.
HeapCount decode(const wire::HeapCount& count);
TagSet decode(const wire::TagSet& set);
std::vector<TagSet> decode(const wire::TagSets& sets);
ThreadMemory decode(const wire::ThreadMemory& memory);
Holders decode(const wire::Holders& holders);
RootPath decode(const wire::RootPath& path);

/// Fills `Snapshot::heap`.
void addHeapDecoder(StreamDecoder& stream);

} // namespace loomglass
