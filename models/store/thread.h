#pragma once

#include "models/store/ids.h"

#include <array>
#include <optional>
#include <string_view>

namespace loomglass {

enum class ThreadKind : std::uint8_t { Virtual, Carrier, Platform };
inline constexpr std::array<std::string_view, 3> kindNames{"virtual", "carrier", "platform"};

/// What users see. It is judged from the activity and the stack: see `stateOf`.
enum class ThreadState : std::uint8_t {
    New,
    Queued,
    Running,
    Pinned,
    Lock,
    Io,
    Sleep,
    Wait,
    Stopped,
    Unknown
};
inline constexpr std::array<std::string_view, 10> stateNames{
    "new", "queued", "running", "pinned", "lock", "io", "sleep", "wait", "stopped", "unknown"};
using StateCounts = std::array<std::uint32_t, stateNames.size()>;

/// What the JVM itself says that a thread is doing.
enum class Activity : std::uint8_t {
    Unknown,
    New,
    Queued,
    Running,
    Native,
    Parked,
    ParkedTimed,
    Blocked,
    Waiting,
    WaitingTimed,
    Sleeping,
    AwaitingClass,
    Stopped
};

struct Thread {
    ThreadId id = 0;
    StackId stack = 0;
    TextId name = 0;
    ContainerId container = 0;
    ResourceId waitsOn = 0;
    Tick firstSeen = 0;
    /// Every look from then on found this activity, stack and resource, and no sign of progress.
    Tick since = 0;
    ThreadKind kind = ThreadKind::Virtual;
    ThreadState state = ThreadState::Unknown;
    Activity activity = Activity::Unknown;
    /// The stack has more frames than the source gives; the outermost are missing.
    bool stackCut = false;
    /// The thread would not hold still to be read, so its empty stack says nothing.
    bool stackUnread = false;
};

inline std::string_view nameOf(ThreadKind kind) {
    return kindNames[static_cast<std::size_t>(kind)];
}
inline std::string_view nameOf(ThreadState state) {
    return stateNames[static_cast<std::size_t>(state)];
}

} // namespace loomglass
