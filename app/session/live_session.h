#pragma once

#include "agent/protocol/unique_fd.h"
#include "models/ports/session.h"

namespace loomglass {

struct LiveTarget {
    /// Connected to the agent's socket, with nothing read from it yet.
    protocol::UniqueFd socket;
    SourceKind source = SourceKind::Attached;
    /// As this process sees it, which in a container is not what the JVM calls itself.
    std::int64_t pid = 0;
    /// Released after the session has disconnected; a launched process, say.
    std::shared_ptr<void> keepAlive;
};

/// Takes over a connection to an agent. Throws if the agent refuses or does not answer.
SessionPtr openLiveSession(LiveTarget target);

} // namespace loomglass
