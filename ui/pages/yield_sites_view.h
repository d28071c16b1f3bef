#pragma once

#include "models/analysis/site_ranking.h"
#include "models/items/workspace.h"
#include "ui/charts/duration_bars.h"
#include "ui/charts/group_colors.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/stack_view.h"

#include <QSplitter>

namespace loomglass {

/// The table of yield sites and pins, and beside it the durations and the stack of the chosen one.
class YieldSitesView : public QSplitter {
public:
    /// `colors` are those of the timeline, for which the table is the legend.
    YieldSitesView(Workspace& workspace, GroupColors& colors);

    void setSites(SnapshotPtr snapshot, const SiteRanking& ranking);

private:
    std::vector<TableColumn<YieldSite>> columns();
    void showCurrent();

    SnapshotPtr snapshot_;
    /// Goes before each figure that is an estimate.
    QString about_;
    std::int64_t mostCount_ = 1;
    TableModel<YieldSite>* model_;
    Table* table_;
    QLabel* waits_ = paragraph({}, TextStyle::Small, Tone::Neutral);
    DurationBars* bars_ = new DurationBars;
    QPushButton* threads_;
    StackView* stack_ = new StackView;
};

} // namespace loomglass
