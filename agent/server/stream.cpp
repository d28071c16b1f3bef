#include "agent/server/stream.h"

#include <algorithm>
#include <utility>

namespace loomglass::agent {
namespace {

// What a sink that has stopped reading may cost the target, beyond one census.
constexpr std::size_t hotBacklogLimit = 8U << 20;
constexpr std::size_t censusBacklogLimit = 16U << 20;

} // namespace

void Stream::add(std::shared_ptr<Sink> sink) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(readers_, sink, &Reader::sink) == readers_.end()) {
        readers_.push_back({std::move(sink)});
    }
}

void Stream::remove(const Sink& sink) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(readers_, [&](const Reader& reader) { return reader.sink.get() == &sink; });
}

void Stream::demandKeyframe() {
    const std::scoped_lock lock(mutex_);
    keyframeDue_ = true;
}

bool Stream::beginCensus() {
    const std::scoped_lock lock(mutex_);
    for (Reader& reader : readers_) {
        const bool keepsUp = reader.sink->backlog() <= censusBacklogLimit;
        keyframeDue_ = keyframeDue_ || (keepsUp && !reader.inStep);
        reader.inStep = keepsUp;
    }
    return std::exchange(keyframeDue_, false);
}

void Stream::publish(const protocol::Message& message) {
    const std::scoped_lock lock(mutex_);
    for (const Reader& reader : readers_) {
        if (reader.inStep) {
            reader.sink->send(message);
        }
    }
}

void Stream::offer(const protocol::Message& message) {
    const std::scoped_lock lock(mutex_);
    for (const Reader& reader : readers_) {
        if (reader.inStep && reader.sink->backlog() <= hotBacklogLimit) {
            reader.sink->send(message);
        }
    }
}

} // namespace loomglass::agent
