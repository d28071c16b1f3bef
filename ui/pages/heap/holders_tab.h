#pragma once

#include "ui/pages/heap/heap_tab.h"

namespace loomglass {

/// The roots and the stack slots that hold a class's or a set's objects.
class HoldersTab : public HeapTab {
public:
    explicit HoldersTab(Workspace& workspace);

protected:
    void refresh() override;

private:
    struct Row {
        SlotHolding holding;
        QString who;
        QString frame;
    };

    static std::vector<Row> rowsOf(const HoldersResult& result, bool byThread, std::size_t& total);
    TableModel<Row>* makeSlotModel();
    void present(std::shared_ptr<const HoldersResult> result);

    std::shared_ptr<const HoldersResult> result_;
    bool byThread_ = false;
    bool stale_ = false;
    ElidedLabel* title_ = new ElidedLabel(TextStyle::Heading);
    ElidedLabel* summary_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    QLabel* shown_ = plainLabel({}, TextStyle::Small, Tone::Neutral);
    TableModel<RootHolder>* roots_;
    TableModel<Row>* slots_ = makeSlotModel();
};

} // namespace loomglass
