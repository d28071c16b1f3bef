#include "app/sources/stream/heap_decoder.h"
#include "app/sources/stream/stream_decoder.h"
#include "app/sources/stream/trace_decoder.h"
#include "app/sources/stream/yields_decoder.h"

namespace loomglass {

void addFeatureDecoders(StreamDecoder& decoder) {
    addHeapDecoder(decoder);
    addYieldsDecoder(decoder);
    addTraceDecoder(decoder);
}

} // namespace loomglass
