#pragma once

#include "models/items/outline.h"
#include "models/items/thread_columns.h"

#include <QHeaderView>

namespace loomglass {

/// The columns of the Threads page. It remembers their widths, order and sorting for each mode.
class OutlineHeader : public QHeaderView {
public:
    OutlineHeader(std::vector<ThreadColumn> columns, QWidget* parent);
    ~OutlineHeader() override;

    const std::vector<ThreadColumn>& columns() const { return columns_; }
    void setMode(OutlineMode mode);
    ThreadOrder order() const;
    /// Gives the first column what the others leave.
    void fill();

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    bool shownAtFirst(int column) const;
    QString settingsKey() const;
    void remember() const;

    std::vector<ThreadColumn> columns_;
    std::optional<OutlineMode> mode_;
};

} // namespace loomglass
