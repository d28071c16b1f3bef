#pragma once

#include "agent/protocol/census_generated.h"
#include "agent/protocol/yields_generated.h"
#include "app/sources/stream/stream_decoder.h"

namespace loomglass::test {

/// Plays the agent's part towards a decoder. Times are nanoseconds since 1970.
class SpanFeed {
public:
    using Lanes = std::vector<std::vector<wire::Span>>;

    SpanFeed() { feed(protocol::Message::pack(wire::CensusEndT())); }

    static wire::Span span(std::int64_t start, std::int64_t end, ThreadId thread,
                           wire::YieldReason reason = wire::YieldReason::Park,
                           bool pinned = false) {
        return {start, end,
                std::uint64_t(thread) << 8 | std::uint64_t(reason) |
                    (pinned ? std::uint64_t(wire::SpanMark::Pinned) : 0)};
    }

    /// The next message, with the spans of carriers 1, 2 and so on. A reader may miss it.
    protocol::Message batch(std::int64_t until, const Lanes& lanes) {
        wire::YieldSpansT message;
        message.switched_on = 1;
        message.from = until_;
        message.until = until_ = until;
        message.before = before_;
        for (const auto& spans : lanes) {
            const auto carrier = std::ssize(message.carriers) + 1;
            message.carriers.push_back(std::make_unique<wire::CarrierSpansT>());
            message.carriers.back()->carrier = carrier;
            message.carriers.back()->spans = spans;
            before_ += spans.size();
        }
        return protocol::Message::pack(message);
    }

    void feed(const protocol::Message& message) { decoder_.feed(message); }

    SnapshotPtr publish() {
        decoder_.publish();
        return latest_;
    }

private:
    SnapshotPtr latest_;
    StreamDecoder decoder_{SourceKind::Recording, 0,
                           [this](SnapshotPtr snapshot) { latest_ = std::move(snapshot); }};
    std::int64_t until_ = 1;
    std::uint64_t before_ = 0;
};

} // namespace loomglass::test
