#pragma once

#include "ui/pages/heap/heap_tab.h"
#include "ui/widgets/object_tree.h"

#include <QPlainTextEdit>

namespace loomglass {

/// The objects of a tag set, beside the chosen one's fields and its path from a root.
class SetObjects : public HeapTab {
public:
    explicit SetObjects(Workspace& workspace);

    void setSet(const TagSet& set);

protected:
    void refresh() override;

private:
    /// 0 if none is chosen.
    std::uint64_t chosen() const;
    void openChosen();
    void showPath(std::uint64_t number, const RootPath& path);

    std::string set_;
    /// With the name, it tells a set from an earlier one.
    WallTime taggedAt_;
    std::int64_t alive_ = 0;
    std::uint32_t wanted_ = 0;
    bool stale_ = false;
    std::uint64_t opened_ = 0;

    TableModel<TaggedObject>* rows_;
    Table* table_ = new Table("Objects of the set", rows_, 1);
    QPushButton* more_ = nullptr;
    ObjectTree* fields_;
    QPlainTextEdit* path_ = new QPlainTextEdit;
    Job opening_;
};

} // namespace loomglass
