#pragma once

#include "models/store/snapshot.h"

namespace loomglass {

enum class Severity : std::uint8_t { Info, Warning, Critical };
inline constexpr std::array<std::string_view, 3> severityNames{"info", "warning", "critical"};

inline std::string_view nameOf(Severity severity) {
    return severityNames[static_cast<std::size_t>(severity)];
}

/// Threads that play one part in a finding.
struct Evidence {
    /// A sentence on who they are and what they do.
    std::string text;
    /// Never empty. The first one's stack stands for all.
    std::vector<ThreadIndex> threads;
    /// The frames to look at, the most telling first.
    std::vector<FrameId> frames;
};

/// One cause of trouble. Its indexes and ids are those of the snapshot that it was found in.
struct Finding {
    /// Such as "deadlock". Scripts rely on these names.
    std::string_view kind;
    Severity severity = Severity::Info;
    /// A few words, such as "All carriers are pinned".
    std::string title;
    /// One or two sentences with the measured values.
    std::string summary;
    std::string advice;
    /// No thread occurs twice.
    std::vector<Evidence> evidence;

    /// Those of all evidence, in its order and without repeats.
    std::vector<ThreadIndex> threads() const;
    std::vector<FrameId> frames() const;
};

} // namespace loomglass
