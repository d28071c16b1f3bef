#pragma once

#include "models/store/column.h"
#include "models/store/spans.h"

#include <algorithm>
#include <string>

namespace loomglass {

enum class TraceEventKind : std::uint8_t {
    /// The stack is the method's one frame, or empty if stack traces hide it.
    Enter,
    Return,
    Throw,
    /// The whole stack. The subject is the carrier, 0 if it has none, and -1 in a platform thread.
    Seen,
    /// The subject is the carrier. `Pinned` follows a `Yield` that did not happen.
    Yield,
    Resume,
    Pinned,
    /// The subject tells one raw continuation from another.
    RawYield,
    RawResume,
    End
};

/// As the agent saw it. `replay` makes calls of these.
struct TraceEvent {
    WallTime time;
    std::int64_t subject = 0;
    StackId stack = 0;
    TraceEventKind kind = TraceEventKind::Seen;
    YieldReason reason = YieldReason::Park;
};

enum class TraceStatus : std::uint8_t {
    AwaitingEntry,
    Running,
    TimeIsUp,
    Full,
    Stopped,
    ThreadEnded,
    /// These three are about the frame of `Trace::method`. `Popped` does not say how.
    Returned,
    Threw,
    Popped,
    NeverEntered,
    JvmEnded
};

using TraceId = std::uint32_t;

/// What one thread did for a while.
struct Trace {
    bool underWay() const { return status <= TraceStatus::Running; }

    TraceId id = 0;
    /// 0 until a thread enters `method`.
    ThreadId thread = 0;
    std::string threadName;
    /// The method whose entry began the trace, or whose frame is watched. May be empty.
    std::string method;
    /// The JVM told pops. Else they are derived from the stacks at yields.
    bool exact = false;
    /// It has the thread's yields and one frame's pop, and no other calls.
    bool watchesFrame = false;
    TraceStatus status = TraceStatus::Running;
    WallTime from;
    WallTime until;
    Column<TraceEvent> events;
};

/// The newest traces of a source, oldest first.
struct Traces {
    static constexpr std::size_t maxKept = 16;

    const Trace* find(TraceId id) const {
        const auto found = std::ranges::find(all, id, &Trace::id);
        return found != all.end() ? &*found : nullptr;
    }

    std::size_t bytesApartFrom(const Traces* other) const {
        std::size_t bytes = 0;
        for (const Trace& trace : all) {
            const Trace* same = other != nullptr ? other->find(trace.id) : nullptr;
            bytes += other == this ? 0
                                   : trace.events.bytesApartFrom(
                                         same != nullptr ? same->events : Column<TraceEvent>());
        }
        return bytes;
    }

    std::vector<Trace> all;
};

} // namespace loomglass
