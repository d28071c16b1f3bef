#pragma once

#include "app/sources/dumps/dump.h"
#include "models/store/store.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass::dumps {

template <class Value>
using TextMap = boost::unordered_flat_map<std::string_view, Value, std::hash<std::string_view>>;

/// Holds the text and the stacks of all dumps that are opened together, within `limits`.
class DumpMemory {
public:
    static constexpr FrameId hiddenFrame = ~FrameId{0};

    explicit DumpMemory(Store& store) : store_(store) {}

    /// A copy that is valid UTF-8.
    std::string_view keep(std::string_view text);
    /// The same, but equal names share one copy.
    std::string_view typeName(std::string_view text);
    /// Nothing if `text` is no frame.
    std::optional<FrameId> frame(std::string_view text);
    StackId stack(Stack frames);
    const Symbols& symbols() const { return store_.draft().symbols; }
    void charge(std::size_t bytes);
    /// Makes room for what so many more bytes of a file, as it is stored, may hold.
    void earn(std::int64_t storedBytes) { storedBytes_ += storedBytes; }

private:
    Store& store_;
    Arena arena_;
    TextMap<FrameId> frames_;
    TextMap<std::string_view> types_;
    std::int64_t bytes_ = 0;
    std::int64_t storedBytes_ = 0;
};

/// Takes a dump thread by thread, in the same way from the reader of every format.
class DumpBuilder {
public:
    DumpBuilder(DumpMemory& memory, Format format) : memory_(memory), dump_{format} {}

    DumpMemory& memory() { return memory_; }
    Dump& dump() { return dump_; }
    /// The one that is being read.
    DumpThread& thread() { return thread_; }

    /// False if `text` is no frame.
    bool addFrame(std::string_view text);
    /// `identity` tells objects apart: `Class@hash`, or an address if `type` is given.
    std::uint32_t object(std::string_view identity, std::string_view type = {});
    void addMonitor(std::uint32_t object);
    /// The frames so far could be all of a stack.
    bool stackLooksWhole() const;
    /// Keeps the thread, unless it has no id, and starts the next.
    void endThread();

private:
    DumpMemory& memory_;
    Dump dump_;
    /// By their `typeName`, and their hash or address.
    boost::unordered_flat_map<std::pair<const void*, std::int64_t>, std::uint32_t> objects_;
    DumpThread thread_;
    std::vector<FrameId> frames_;
    std::size_t depthWithHidden_ = 0;
    std::vector<std::uint32_t> monitors_;
};

} // namespace loomglass::dumps
