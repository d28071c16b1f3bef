#pragma once

#include "models/analysis/column_tally.h"
#include "models/items/table_model.h"
#include "models/items/workspace.h"
#include "ui/widgets/basics.h"

namespace loomglass {

/// One local across the threads of a group: counts by value, which fill in as they are read, and
/// then each thread's value beside its name in the lists.
class GroupColumn : public QWidget {
public:
    explicit GroupColumn(Workspace& workspace);

    /// For the threads on show that are in the subject's group.
    void read(const FramePlace& place, const std::vector<std::string>& path);

private:
    struct Reading;

    void showRows(const Reading& reading);
    void showCells(const std::shared_ptr<const Reading>& reading);
    void dismiss();

    Workspace& workspace_;
    TableModel<ColumnTally::Row>* rows_;
    ElidedLabel* title_ = new ElidedLabel(TextStyle::Strong);
    QLabel* note_ = paragraph({}, TextStyle::Small, Tone::Neutral);
    QString name_;
    std::size_t total_ = 1;
    std::shared_ptr<Reading> reading_;
    Job job_;
};

} // namespace loomglass
