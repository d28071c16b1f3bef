#pragma once

#include "app/sources/stream/stream_decoder.h"

namespace loomglass {

/// Fills `Snapshot::traces`.
void addTraceDecoder(StreamDecoder& stream);

} // namespace loomglass
