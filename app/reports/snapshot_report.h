#pragma once

#include "models/analysis/filter.h"
#include "models/analysis/groups.h"

#include <iosfwd>

namespace loomglass {

class JsonWriter;

/// "shop-service.jar, pid 4121, JDK 25.0.2", without what is unknown. Not yet escaped.
std::string describeTarget(const TargetInfo& target);

struct SnapshotReportOptions {
    Filter filter;
    /// How many of the largest groups to give; 0 for all.
    std::size_t top = 0;
    /// Lists the threads of those groups.
    bool threads = false;
};

/// A snapshot's threads by stack and state. Counts are of all the threads that fit the filter.
class SnapshotReport {
public:
    SnapshotReport(const Snapshot& snapshot, const SnapshotReportOptions& options);

    /// What is missing from the report or doubtful in it, a sentence each.
    std::vector<std::string> caveats() const;

    void writeText(std::ostream& out) const;
    void writeJson(std::ostream& out) const;

private:
    struct Tally {
        std::array<std::uint32_t, kindNames.size()> kinds{};
        /// Of virtual threads.
        StateCounts states{};
        std::uint32_t cut = 0;
        std::uint32_t unread = 0;
    };

    Tally tally(std::span<const ThreadIndex> threads) const;
    std::span<const Group> shownGroups() const;
    std::string textSummary() const;
    std::string textHeading(const Group& group, const Tally& members) const;
    std::string textLine(const Thread& thread) const;
    void writeGroups(JsonWriter& json) const;
    void writeThreads(JsonWriter& json) const;

    const Snapshot& snapshot_;
    SnapshotReportOptions options_;
    Grouping grouping_;
    Tally total_;
};

} // namespace loomglass
