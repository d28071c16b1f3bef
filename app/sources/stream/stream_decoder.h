#pragma once

#include "agent/protocol/message.h"
#include "models/store/store.h"

#include <functional>
#include <unordered_map>

namespace loomglass {

/// Turns the agent's stream into snapshots, whether it comes from a ring or from a recording. What
/// it is fed is untrusted: it throws `protocol::Malformed`, and publishes no id that points
/// nowhere.
class StreamDecoder {
public:
    using Publish = std::function<void(SnapshotPtr)>;

    /// `pid` replaces the JVM's own idea of it, unless it is 0.
    StreamDecoder(SourceKind source, std::int64_t pid, Publish publish);
    StreamDecoder(const StreamDecoder&) = delete;
    StreamDecoder& operator=(const StreamDecoder&) = delete;

    /// Skips types of message that it does not know, which a newer agent may send.
    void feed(const protocol::Message& message);

    // The rest is for the decoders of each feature, which `addFeatureDecoders` lists.

    template <class Table, class Handler>
    void on(const Handler& handler) {
        handlers_[protocol::typeOf<Table>()].push_back(
            [handler = handler](const protocol::Message& message) mutable {
                handler(message.as<Table>());
            });
    }
    /// Runs before each snapshot is published, to put a feature's facts into the draft.
    void beforePublish(std::function<void()> hook) { hooks_.push_back(std::move(hook)); }

    Store& store() { return store_; }
    /// The store's ids for those of the stream.
    TextId text(std::uint32_t id) const;
    FrameId frame(std::uint32_t id) const;
    StackId stack(std::uint32_t id) const;

    /// Publishes the draft. In the middle of a census that is left to the census's end.
    void publish();

private:
    friend class CensusDecoder;

    Store store_;
    Publish publish_;
    std::unordered_map<std::uint32_t, std::vector<std::function<void(const protocol::Message&)>>>
        handlers_;
    std::vector<std::function<void()>> hooks_;
    std::vector<FrameId> frames_;
    std::vector<StackId> stacks_{0};
    bool inCensus_ = true;
};

/// Each feature's decoder keeps its state in what its handlers capture.
void addFeatureDecoders(StreamDecoder& decoder);

} // namespace loomglass
