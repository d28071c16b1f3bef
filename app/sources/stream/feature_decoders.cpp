#include "app/sources/stream/stream_decoder.h"

namespace loomglass {

void addFeatureDecoders([[maybe_unused]] StreamDecoder& decoder) {}

} // namespace loomglass
