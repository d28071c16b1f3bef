#pragma once

#include "ui/pages/threads/outline_cells.h"

#include <QAbstractScrollArea>

namespace loomglass {

class OutlineHeader;

/// Shows an outline. Qt's item views do work for every row, and this only for those on screen.
class OutlineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    OutlineView(Workspace& workspace, std::vector<ThreadColumn> columns);

    OutlineHeader& header() const { return *header_; }
    const OutlinePtr& outline() const { return outline_; }
    /// With `keepPlace`, the rows on screen stay where they are; without, it shows the first.
    void setOutline(OutlinePtr outline, bool keepPlace);

    /// -1 if the selection has no row.
    int currentRow() const { return current_; }
    /// In the viewport.
    QRect rowRect(int row) const;
    /// The cells on show, tab-separated.
    QString rowText(int row) const;

signals:
    void toggled(std::uint64_t branch);
    void menuRequested(int row, const QPoint& globalPosition);
    void copyRequested(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    bool viewportEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    OutlineCells cells() const;
    int rowCount() const;
    int rowAt(QPoint position) const;
    bool isOnArrow(int row, QPoint position) const;
    void updateRanges();
    void followSelection();
    void moveTo(int row);
    void toggle(int row);
    void stepOut();

    Workspace& workspace_;
    OutlineHeader* header_;
    OutlinePtr outline_;
    RowKey currentKey_;
    int current_ = -1;
    std::optional<QPoint> pointer_;
};

} // namespace loomglass
