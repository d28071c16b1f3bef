#include "app/sources/stream/stream_decoder.h"

#include "app/sources/stream/census_decoder.h"

namespace loomglass {
namespace {

std::uint32_t definedId(std::uint32_t id, std::size_t count) {
    if (id >= count) {
        throw protocol::Malformed("The stream uses a symbol that it has not defined.");
    }
    return id;
}

} // namespace

StreamDecoder::StreamDecoder(SourceKind source, std::int64_t pid, Publish publish)
    : publish_(std::move(publish)) {
    store_.draft().target.source = source;
    CensusDecoder::addTo(*this, pid);
    addFeatureDecoders(*this);
}

void StreamDecoder::feed(const protocol::Message& message) {
    if (const auto handlers = handlers_.find(message.header().type); handlers != handlers_.end()) {
        for (const auto& handler : handlers->second) {
            handler(message);
        }
    }
}

TextId StreamDecoder::text(std::uint32_t id) const {
    return definedId(id, store_.draft().texts.size());
}

FrameId StreamDecoder::frame(std::uint32_t id) const {
    return frames_[definedId(id, frames_.size())];
}

StackId StreamDecoder::stack(std::uint32_t id) const {
    return stacks_[definedId(id, stacks_.size())];
}

void StreamDecoder::publish() {
    if (inCensus_) {
        return;
    }
    for (const auto& hook : hooks_) {
        hook();
    }
    publish_(store_.publish());
}

} // namespace loomglass
