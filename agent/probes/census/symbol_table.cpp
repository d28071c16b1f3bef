#include "agent/probes/census/symbol_table.h"

#include <fmt/core.h>

namespace loomglass::agent {
namespace {

constexpr std::size_t symbolBytesPerMessage = 1U << 20;

/// Writes sequences from `next` on until a message is full; gives their items and lengths.
template <class Wire, class T>
auto takeSequences(flatbuffers::FlatBufferBuilder& builder, const Sequences<T>& sequences,
                   std::uint32_t& next, std::uint32_t end) {
    const T* first = next < end ? sequences[next].data() : nullptr;
    std::vector<std::uint32_t> lengths;
    std::size_t items = 0;
    for (; next < end && items * sizeof(T) < symbolBytesPerMessage; ++next) {
        items += lengths.emplace_back(static_cast<std::uint32_t>(sequences[next].size()));
    }
    const auto written = builder.CreateVector(reinterpret_cast<const Wire*>(first), items);
    return std::pair(written, builder.CreateVector(lengths));
}

} // namespace

FrameId SymbolTable::frame(const jvm::Method& method, std::int32_t line) {
    return frame({text(method.className), text(method.name), text(method.file), line});
}

FrameId SymbolTable::frame(const wire::Frame& frame) {
    const auto [entry, isNew] = frameIds_.emplace(
        std::tuple(frame.class_name(), frame.method(), frame.file(), frame.line()), frames_.size());
    if (isNew) {
        frames_.push_back(frame);
    }
    return entry->second;
}

StackId SymbolTable::importStack(const SymbolTable& other, StackId id) {
    std::vector<FrameId> frames;
    for (const FrameId each : other.stacks[id]) {
        const wire::Frame& old = other.frames_[each];
        frames.push_back(frame({import(other, old.class_name()), import(other, old.method()),
                                import(other, old.file()), old.line()}));
    }
    return stacks.intern(frames);
}

std::size_t SymbolTable::bytes() const {
    return texts.bytes() + stacks.bytes() + frames_.size() * sizeof(wire::Frame);
}

std::string SymbolTable::describe(FrameId id) const {
    const auto view = [&](TextId text) {
        return std::string_view(texts[text].data(), texts[text].size());
    };
    return fmt::format("{}.{}:{}", view(frames_[id].class_name()), view(frames_[id].method()),
                       frames_[id].line());
}

void SymbolTable::flush(Stream& stream) {
    while (sent_.texts < texts.count() || sent_.frames < frames_.size() ||
           sent_.stacks < stacks.count()) {
        flatbuffers::FlatBufferBuilder builder;
        const auto [textBytes, textLengths] =
            takeSequences<std::uint8_t>(builder, texts, sent_.texts, texts.count());
        // Frames need their texts, and stacks their frames.
        const bool textsAreOut = sent_.texts == texts.count();
        const auto frames =
            std::span(frames_).subspan(sent_.frames, textsAreOut ? std::dynamic_extent : 0);
        sent_.frames += frames.size();
        const auto newFrames = builder.CreateVectorOfStructs(frames.data(), frames.size());
        const auto [stackFrames, stackLengths] =
            takeSequences<FrameId>(builder, stacks, sent_.stacks, textsAreOut ? stacks.count() : 0);
        stream.publish(protocol::Message::finish(
            builder, wire::CreateSymbols(builder, textBytes, textLengths, newFrames, stackFrames,
                                         stackLengths)));
    }
}

} // namespace loomglass::agent
