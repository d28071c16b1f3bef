#pragma once

#include "ui/pages/heap/heap_tab.h"

namespace loomglass {

/// What the threads on show take of the heap, and the ThreadLocals that it goes to.
class MemoryTab : public HeapTab {
public:
    explicit MemoryTab(Workspace& workspace);

protected:
    void refresh() override;

private:
    struct Row {
        QString title;
        GroupBytes bytes;
    };

    static std::vector<Row> groupRows(const View& view, const ThreadMemory& memory);
    static std::vector<Row> threadRows(const View& view, const ThreadMemory& memory);
    TableModel<Row>* makeRowModel();
    TableModel<const ThreadLocalUse*>* makeLocalsModel();
    QWidget* makeBar();

    bool byThread_ = false;
    /// Owns the rows of `locals_`.
    std::shared_ptr<const ThreadMemory> memory_;
    ElidedLabel* summary_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    TableModel<Row>* rows_ = makeRowModel();
    TableModel<const ThreadLocalUse*>* locals_ = makeLocalsModel();
};

} // namespace loomglass
