#pragma once

#include "agent/protocol/message.h"

#include <mutex>
#include <vector>

namespace loomglass::agent {

/// Takes the stream: a client, or a recording. Neither call may block.
class Sink {
public:
    virtual ~Sink() = default;

    virtual void send(const protocol::Message& message) = 0;
    /// The bytes that it has been sent and has not yet passed on.
    virtual std::size_t backlog() const = 0;
};

/// Fans the agent's facts out to all sinks. A sink gets nothing before its first keyframe. One that
/// falls behind is left out until it has caught up, and then starts again from a keyframe.
class Stream {
public:
    /// The next census is a keyframe if this sink is new or has been left out.
    void add(std::shared_ptr<Sink> sink);
    void remove(const Sink& sink);
    void demandKeyframe();

    /// Says whether the census that starts now must be a keyframe.
    bool beginCensus();

    /// Both are safe from any thread. `offer` is for hot events, and skips a sink that is behind.
    void publish(const protocol::Message& message);
    void offer(const protocol::Message& message);

private:
    struct Reader {
        std::shared_ptr<Sink> sink;
        bool inStep = false;
    };

    std::mutex mutex_;
    std::vector<Reader> readers_;
    bool keyframeDue_ = false;
};

} // namespace loomglass::agent
