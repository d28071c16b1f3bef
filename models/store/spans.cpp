#include "models/store/spans.h"

#include <algorithm>
#include <span>

namespace loomglass {
namespace {

/// The last of `starts` that is no later than `time`, else the first. It has no branch to
/// mispredict, which counts when each pixel of a timeline asks.
std::size_t lastStartUpTo(std::span<const WallTime> starts, WallTime time) {
    std::size_t found = 0;
    for (std::size_t left = starts.size(); left > 1; left -= left / 2) {
        found += starts[found + left / 2] <= time ? left / 2 : 0;
    }
    return found;
}

} // namespace

/// The index of its first span. The lane must not be empty.
std::size_t SpanLane::strideAt(WallTime time) const {
    const std::size_t chunk = lastStartUpTo(chunkStarts_, time);
    const std::size_t filled = std::min(chunkLength, size_ - chunk * chunkLength);
    const std::size_t strides = (filled + strideLength - 1) / strideLength;
    return chunk * chunkLength +
           strideLength * lastStartUpTo({chunks_[chunk]->starts.data(), strides}, time);
}

void SpanLane::prefetch(WallTime time) const {
    constexpr std::size_t spansPerCacheLine = 64 / sizeof(Span);
    const std::size_t first = strideAt(time);
    for (std::size_t i = 0; i < strideLength; i += spansPerCacheLine) {
        __builtin_prefetch(&(*this)[first + i]);
    }
    __builtin_prefetch(
        &chunks_[first / chunkLength]->sumsBefore[first % chunkLength / strideLength]);
}

std::size_t SpanLane::firstEndingAfter(WallTime time) const {
    std::size_t index = size_ == 0 ? 0 : strideAt(time);
    while (index < size_ && (*this)[index].end() <= time) {
        ++index;
    }
    return index;
}

SpanSums SpanLane::sumsBefore(std::size_t index) const {
    if (index == size_) {
        return sums_;
    }
    const Chunk& chunk = *chunks_[index / chunkLength];
    const std::size_t place = index % chunkLength;
    SpanSums sums = chunk.sumsBefore[place / strideLength];
    for (std::size_t i = place - place % strideLength; i < place; ++i) {
        sums.add(chunk.spans[i]);
    }
    return sums;
}

void SpanLane::append(const Span& span) {
    const std::size_t place = size_++ % chunkLength;
    if (place == 0) {
        chunks_.push_back(std::make_shared<Chunk>());
        chunkStarts_.push_back(span.start());
    }
    Chunk& chunk = *chunks_.back();
    if (place % strideLength == 0) {
        chunk.starts[place / strideLength] = span.start();
        chunk.sumsBefore[place / strideLength] = sums_;
    }
    chunk.spans[place] = span;
    sums_.add(span);
}

void SpanLane::truncate(std::size_t size) {
    sums_ = sumsBefore(size);
    size_ = size;
    chunks_.resize((size + chunkLength - 1) / chunkLength);
    chunkStarts_.resize(chunks_.size());
}

WallTime SpanLane::dropOldestChunk() {
    const std::size_t dropped = std::min(size_, chunkLength);
    const WallTime end = (*this)[dropped - 1].end();
    size_ -= dropped;
    chunks_.erase(chunks_.begin());
    chunkStarts_.erase(chunkStarts_.begin());
    return end;
}

} // namespace loomglass
