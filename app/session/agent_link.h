#pragma once

#include "agent/protocol/channel.h"
#include "models/ports/work.h"

#include <condition_variable>
#include <map>
#include <thread>

namespace loomglass {

/// The app's end of a connection. Its own thread receives the stream and the answers to requests.
class AgentLink {
public:
    using OnMessage = std::function<void(const protocol::Message&)>;

    /// Throws if the agent refuses or does not answer.
    explicit AgentLink(protocol::UniqueFd socket);
    ~AgentLink() { close(); }

    /// Both run on the link's thread; `onEnd` once, with the reason, unless `close` came first.
    void start(OnMessage onStream, std::function<void(std::string)> onEnd);
    /// Hangs up, and waits for the link's thread.
    void close();

    /// Sends a command and waits for its end. `onReply` gets the parts of the answer, on the
    /// calling thread. All that the agent streamed before has been decoded by then. Throws the
    /// agent's reason if it fails, or `Cancelled`.
    void call(const protocol::Message& command, const Work& work, const OnMessage& onReply = {});
    /// Sends a command whose outcome does not matter.
    void post(const protocol::Message& command);

private:
    void run(const OnMessage& onStream);
    void deliver(const protocol::Message& reply);

    std::unique_ptr<protocol::Channel> channel_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::map<protocol::RequestId, std::deque<protocol::Message>> replies_;
    protocol::RequestId lastRequest_ = 0;
    std::string endReason_;
    std::jthread thread_;
};

} // namespace loomglass
