#pragma once

#include "app/session/agent_link.h"
#include "models/ports/session.h"

namespace loomglass {

/// What a live session offers to the ports of its features. It outlives them.
struct LiveContext {
    AgentLink& link;
    const Session& session;
    SourceKind source;
    /// Adds a reader of the raw stream. It runs on the link's thread, before the decoder.
    std::function<void(AgentLink::OnMessage)> tapStream;
    /// Tells the session's listener that something has changed.
    std::function<void()> notify;
};

/// Makes the ports of all features. The link has not started yet.
std::vector<std::unique_ptr<Port>> makeLivePorts(const LiveContext& context);

} // namespace loomglass
