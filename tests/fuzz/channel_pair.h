#pragma once

#include "agent/protocol/channel.h"
#include "agent/protocol/region.h"

namespace loomglass::fuzz {

/// Both sides of a connection, and their shared memory as a third party could scribble on it.
struct ChannelPair {
    ChannelPair();

    std::unique_ptr<protocol::Channel> agent;
    std::unique_ptr<protocol::Channel> client;
    std::shared_ptr<protocol::Region> region;
};

} // namespace loomglass::fuzz
