#include "app/sources/stream/heap_decoder.h"
#include "app/sources/stream/stream_decoder.h"

namespace loomglass {

void addFeatureDecoders(StreamDecoder& decoder) {
    addHeapDecoder(decoder);
}

} // namespace loomglass
