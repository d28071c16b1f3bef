#pragma once

#include "ui/pages/heap/heap_tab.h"

#include <QComboBox>
#include <QLineEdit>

namespace loomglass {

/// The histogram.
class ClassesTab : public HeapTab {
public:
    explicit ClassesTab(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makeBar();
    QWidget* makeFooter();
    TableModel<ClassCount>* makeModel();
    CountRequest request() const;
    QString countCaption() const;
    /// Null if no row is selected.
    const ClassCount* chosen() const;
    void tagChosen();
    void present(const HeapCount& count, const QString& search);

    QComboBox* scope_ = new QComboBox;
    QComboBox* garbage_ = new QComboBox;
    QLineEdit* search_ = new QLineEdit;
    ElidedLabel* summary_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    TableModel<ClassCount>* rows_ = makeModel();
    Table* table_ = new Table("Classes", rows_);
    QWidget* loaders_ = nullptr;

    std::pair<std::shared_ptr<const HeapCount>, QString> shown_;
    std::int64_t mostBytes_ = 1;
};

} // namespace loomglass
