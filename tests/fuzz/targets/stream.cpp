#include "agent/protocol/census_generated.h"
#include "agent/protocol/control_generated.h"
#include "app/sources/stream/stream_decoder.h"
#include "tests/fuzz/examination.h"
#include "tests/fuzz/message_maker.h"
#include "tests/fuzz/target.h"

namespace loomglass::fuzz {
namespace {

/// Real stacks, since states and findings go by their frames. Every usual id names something.
protocol::Message realSymbols() {
    wire::SymbolsT symbols;
    const auto text = [&](std::string_view bytes) {
        symbols.text_bytes.insert(symbols.text_bytes.end(), bytes.begin(), bytes.end());
        symbols.text_lengths.push_back(bytes.size());
        return static_cast<std::uint32_t>(symbols.text_lengths.size());
    };
    text("\"<b>\x1b[2J\xff\n");
    const Symbols& sample = sampleSnapshot().symbols;
    for (FrameId id = 0; id < sample.frameCount(); ++id) {
        const Frame& frame = sample.frame(id);
        const std::array names{text(frame.className), text(frame.method), text(frame.file)};
        symbols.frames.emplace_back(names[0], names[1], names[2], frame.line);
    }
    for (std::size_t id = 1; id <= usualIds; ++id) {
        const Stack stack = sample.stack(id % sample.stackCount());
        symbols.stack_frames.insert(symbols.stack_frames.end(), stack.begin(), stack.end());
        symbols.stack_lengths.push_back(stack.size());
    }
    return protocol::Message::pack(symbols);
}

} // namespace

void runStream(std::string_view input) {
    static constexpr auto usualTables = std::to_array<std::string_view>(
        {"Threads", "Threads", "Threads", "Resources", "Resources", "CensusEnd", "CensusEnd"});
    static constexpr auto featureTables =
        std::to_array<std::string_view>({"YieldSpans", "YieldSamples", "TraceUpdate", "TraceUpdate",
                                         "HeapUse", "HeapCount", "TagSets", "ThreadMemory"});
    static const protocol::Message symbols = realSymbols();
    constexpr int mostLooks = 6;

    Choices choices(input);
    History history;
    SnapshotPtr published;
    StreamDecoder decoder(SourceKind::Attached, 0,
                          [&](SnapshotPtr snapshot) { published = std::move(snapshot); });
    decoder.feed(
        protocol::Message::pack(wire::HelloT{.java_version = choices.below(2) == 0 ? "21" : "25"}));
    decoder.feed(symbols);
    const std::size_t featureShare = choices.below(14);
    for (int looks = 0; !choices.empty() && looks < mostLooks;) {
        const std::size_t family = choices.below(16);
        const std::string_view table = family == 0             ? choices.oneOf(tableNames())
                                       : family < featureShare ? choices.oneOf(featureTables)
                                                               : choices.oneOf(usualTables);
        const protocol::Message message = makeMessage(table, choices);
        try {
            decoder.feed(message);
        } catch (const protocol::Malformed&) {
            return;
        }
        if (published) {
            history.add(std::exchange(published, nullptr));
            examine(history);
            ++looks;
        }
    }
}

} // namespace loomglass::fuzz
