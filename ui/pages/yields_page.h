#pragma once

#include "models/ports/yields.h"
#include "ui/charts/carrier_timeline.h"
#include "ui/pages/page.h"
#include "ui/pages/yield_sites_view.h"

namespace loomglass {

/// What ran on each carrier, and where threads yield. A live JVM records while this is on show.
class YieldsPage : public Page {
public:
    explicit YieldsPage(Workspace& workspace);

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Analysis;

    void present(const std::shared_ptr<const Analysis>& found);

    YieldsPort::Hold hold_;
    std::optional<TimeRange> followedRange_;
    QLabel* summary_ = new ElidedLabel(TextStyle::Strong);
    QLabel* dropped_ = plainLabel({}, TextStyle::Body, Tone::Warning);
    QLabel* caption_ = paragraph({}, TextStyle::Small, Tone::Neutral);
    CarrierTimeline* timeline_ = new CarrierTimeline;
    YieldSitesView* sites_ = new YieldSitesView(workspace(), timeline_->colors());
};

} // namespace loomglass
