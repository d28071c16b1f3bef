#pragma once

#include "models/findings/finding.h"
#include "models/ports/session.h"

namespace loomglass {

class WaitGraph;

/// The answer to "why is it stuck?" for one snapshot.
struct Diagnosis {
    SnapshotPtr snapshot;
    std::shared_ptr<const WaitGraph> graph;
    /// The most severe first.
    std::vector<Finding> findings;
    /// A sentence on the carriers, such as that none is pinned.
    std::string carriers;
    /// For how long the JVM had been watched; 0 for a dump.
    Duration watched{};
    /// A live JVM has not been watched long enough to tell a hang from a passing wait.
    bool tooEarly = false;

    bool critical() const {
        return !findings.empty() && findings.front().severity == Severity::Critical;
    }
};

/// `earlier` has looks at the same source, oldest first. Without them, growth and lost wake-ups
/// are not found. Takes time in proportion to the number of threads.
Diagnosis diagnose(SnapshotPtr snapshot, std::span<const SnapshotPtr> earlier = {});

/// The same for a snapshot of `session`, with earlier looks from its history.
Diagnosis diagnose(const Session& session, SnapshotPtr snapshot, const Work& work = {});

} // namespace loomglass
