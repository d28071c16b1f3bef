#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/basics.h"

namespace loomglass {

/// Virtual threads by state: a bar, and a figure for each state that leads to its threads.
class StateSummary : public QWidget {
public:
    explicit StateSummary(Workspace& workspace);

    void setCounts(const StateCounts& counts);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    StateCounts counts_{};
    std::array<QLabel*, stateNames.size()> figures_{};
};

} // namespace loomglass
