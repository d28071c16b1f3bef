#pragma once

#include "app/sources/stream/dense_slots.h"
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
    /// What starts again with each keyframe.
    struct SinceHello {
        DenseSlots threads;
        DenseSlots containers;
        DenseSlots resources;
        std::size_t textBytes = 0;
        std::size_t frameTextBytes = 0;
    };

    void apply(const wire::Hello& hello);
    void apply(const wire::Symbols& symbols);
    void apply(const wire::Threads& threads);
    void apply(const wire::Containers& containers);
    void apply(const wire::Resources& resources);
    void apply(const wire::CensusEnd& end);
    void addText(std::string_view text);
    void addFrame(const Frame& frame);
    ContainerId containerAt(std::uint32_t slot);
    ResourceId resourceAt(std::uint32_t slot);
    void checkContainerTree() const;

    StreamDecoder& stream_;
    Store& store_;
    Snapshot& draft_;
    std::int64_t pid_;
    SinceHello seen_;
    bool containersChanged_ = false;
};

} // namespace loomglass
