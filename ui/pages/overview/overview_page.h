#pragma once

#include "models/items/diagnostician.h"
#include "models/items/overview_rows.h"
#include "ui/pages/page.h"

namespace loomglass {

class StateSummary;
class VerdictCard;

/// The answer first: findings, then threads by state, the carriers and the largest groups.
class OverviewPage : public Page {
public:
    explicit OverviewPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makeCarrierTable();
    QWidget* makeGroupTable();
    void presentFindings();
    void presentCarriers();

    Diagnostician& diagnostician_;
    VerdictCard* verdict_;
    QVBoxLayout* cards_ = vbox({});
    QPushButton* more_;
    bool allFindings_ = false;
    QLabel* threadsNote_ = plainLabel({}, TextStyle::Small, Tone::Neutral);
    QLabel* carriersNote_ = plainLabel({}, TextStyle::Small, Tone::Neutral);
    StateSummary* states_;
    TableModel<CarrierRow>* carriers_;
    TableModel<GroupRow>* groups_;
    QWidget* carrierTable_;
};

} // namespace loomglass
