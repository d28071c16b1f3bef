#pragma once

#include "app/sources/stream/stream_decoder.h"

namespace loomglass {

namespace wire {
struct CensusEnd;
struct Containers;
struct Hello;
struct Resources;
struct Symbols;
struct Threads;
} // namespace wire

/// Applies the messages of `census.fbs` to the store.
class CensusDecoder {
public:
    static void addTo(StreamDecoder& stream, std::int64_t pid);

    CensusDecoder(StreamDecoder& stream, std::int64_t pid)
        : stream_(stream), store_(stream.store()), draft_(store_.draft()), pid_(pid) {}

private:
    void apply(const wire::Hello& hello);
    void apply(const wire::Symbols& symbols);
    void apply(const wire::Threads& threads);
    void apply(const wire::Containers& containers);
    void apply(const wire::Resources& resources);
    void apply(const wire::CensusEnd& end);
    void checkContainerTree() const;

    StreamDecoder& stream_;
    Store& store_;
    Snapshot& draft_;
    std::int64_t pid_;
    bool containersChanged_ = false;
};

} // namespace loomglass
