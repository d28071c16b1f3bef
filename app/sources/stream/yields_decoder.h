#pragma once

#include "app/sources/stream/stream_decoder.h"

namespace loomglass {

/// Fills `Snapshot::yields`.
void addYieldsDecoder(StreamDecoder& stream);

/// Turns the agent's steady clock into wall time. The first offset stays, so that a wall clock
/// that is set cannot reorder events.
class AgentClock {
public:
    void learn(std::int64_t wallOffset) { offset_ = offset_.value_or(wallOffset); }

    WallTime operator()(std::int64_t steady) const {
        std::int64_t wall = 0;
        if (__builtin_add_overflow(steady, offset_.value_or(0), &wall) || wall < 0 ||
            wall > std::int64_t{1} << 62) {
            throw protocol::Malformed("The stream has a time that is out of range.");
        }
        return WallTime(Duration(wall));
    }

private:
    std::optional<std::int64_t> offset_;
};

} // namespace loomglass
