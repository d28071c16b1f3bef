#pragma once

#include "ui/pages/heap/heap_tab.h"
#include "ui/pages/heap/set_objects.h"
#include "ui/pages/heap/survival_chart.h"

namespace loomglass {

/// The tag sets, and the chosen one's curve and objects.
class SetsTab : public HeapTab {
public:
    explicit SetsTab(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makeBar();
    /// Null if there is none.
    const TagSet* chosen() const;
    void tagSelection();

    TableModel<TagSet>* rows_;
    Table* table_ = new Table("Tag sets", rows_, 1);
    SurvivalChart* chart_ = new SurvivalChart;
    SetObjects* objects_;
    std::shared_ptr<const std::vector<TagSet>> shown_;
    /// A new set, which is chosen as soon as a snapshot has it.
    QString awaited_;
};

} // namespace loomglass
