#pragma once

#include "models/items/workspace.h"

#include <QAbstractScrollArea>

namespace loomglass {

/// Rows under an axis of time. The wheel zooms, a drag pans, and a drag along the axis or with
/// Shift selects. It follows the newest data until the user moves it.
class TimeChart : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// `gutter` is the width of the rows' titles.
    TimeChart(const QString& accessibleName, int gutter, int rowHeight);

    TimeRange shown() const { return {from_, from_ + length_}; }
    void showRange(TimeRange range);
    /// The newest `length` of the data, from now on; with none, all of it.
    void follow(std::optional<Duration> length);
    std::optional<TimeRange> selection() const { return selection_; }
    void select(std::optional<TimeRange> range);

    /// In the viewport. A time far outside it gives a place just outside.
    int xOf(WallTime time) const;
    QRect rowRect(int row) const;

signals:
    void selectionChanged();

protected:
    void setExtent(TimeRange extent, int rows);

    /// `area` is the row's part to the right of the gutter.
    virtual void paintRow(QPainter& painter, int row, const QRect& area) = 0;
    /// Over all rows.
    virtual void paintOverlay(QPainter& /*painter*/, const QRect& /*area*/) {}
    /// For a tooltip and the clipboard; empty if nothing is there.
    virtual QString describe(int row, WallTime time) const = 0;
    virtual void pick(int row, WallTime time) = 0;

    WallTime timeAt(double x) const;
    /// How far from a thing the pointer may be.
    Duration slack() const { return timeAt(gutter_ + 3) - from_; }
    QRect plot() const;

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Drag {
        QPoint start;
        WallTime time;
        bool selects = false;
        bool moved = false;
    };

    std::optional<int> rowAt(QPoint point) const;
    QString describeAt(QPoint point) const;
    /// The keyboard's cursor, which is in the middle of its row.
    QPoint cursorPoint() const;
    void moveCursor(int rows);
    void zoom(double factor, double x);
    void paintAxis(QPainter& painter) const;
    void updateScrollBar();

    int gutter_;
    int rowHeight_;
    int rows_ = 0;
    std::optional<int> cursorRow_;
    TimeRange extent_;
    WallTime from_;
    Duration length_ = std::chrono::seconds(1);
    bool following_ = true;
    std::optional<Duration> followedLength_;
    std::optional<TimeRange> selection_;
    std::optional<Drag> drag_;
};

} // namespace loomglass
