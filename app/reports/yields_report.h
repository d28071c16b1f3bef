#pragma once

#include "models/analysis/site_ranking.h"

#include <iosfwd>

namespace loomglass {

/// How often threads yielded, why and where. The snapshot must have yields.
class YieldsReport {
public:
    /// `top` is how many of the largest sites to give; 0 for all.
    YieldsReport(const Snapshot& snapshot, std::size_t top);

    void writeText(std::ostream& out) const;
    void writeJson(std::ostream& out) const;

private:
    std::span<const YieldSite> shown(const std::vector<YieldSite>& sites) const;
    std::string textSummary() const;
    std::string textHeading(const YieldSite& site) const;

    const Snapshot& snapshot_;
    const Yields& yields_;
    std::size_t top_;
    SiteRanking ranking_;
};

} // namespace loomglass
