#pragma once

#include <cstdint>
#include <string>

// Where a client finds an agent. The agent makes its directory in the target's own `/tmp`, owned by
// the target's user and with mode 0700:
//
//     /tmp/.loomglass-<effective uid>/<pid>.sock     pid as the target sees it
//     /tmp/.loomglass-<effective uid>/<pid>.log
//
// From outside, that is under `/proc/<pid>/root`. The socket listens by the time `Agent_OnAttach`
// returns, and at launch by the time `main` starts. A socket that refuses connections is a
// leftover.

namespace loomglass::protocol {

inline constexpr const char* agentFileName = "libloomglass-agent.so";

inline std::string agentDirectory(std::uint32_t uid) {
    return "/tmp/.loomglass-" + std::to_string(uid);
}

inline std::string agentSocketName(std::int64_t pid) {
    return std::to_string(pid) + ".sock";
}

inline std::string agentLogName(std::int64_t pid) {
    return std::to_string(pid) + ".log";
}

/// What `Agent_OnAttach` returns. A second load of a running agent succeeds and changes nothing.
enum class LoadResult : int {
    Ok = 0,
    BadOptions = 101,
    JdkTooOld = 102,
    NotHotSpot = 103,
    /// The directory is someone else's, or cannot be made.
    NoPrivateDirectory = 104,
    /// The log has the reason.
    Failed = 105
};

} // namespace loomglass::protocol
