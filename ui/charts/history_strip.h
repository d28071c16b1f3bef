#pragma once

#include "models/items/workspace.h"

#include <QWidget>

namespace loomglass {

/// Virtual threads by state over time. A click looks back, and a drag picks a range.
class HistoryStrip : public QWidget {
public:
    explicit HistoryStrip(Workspace& workspace);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QRect plot() const;
    TimeRange axis() const;
    int xOf(WallTime time) const;
    /// The last one at or before `time`, else the first. There must be one.
    std::size_t momentAt(WallTime time) const;
    WallTime timeAt(int x) const;
    void lookBackTo(std::size_t moment);
    void paintBars(QPainter& painter) const;
    void paintMarks(QPainter& painter) const;

    Workspace& workspace_;
    /// Where the button went down, and where the pointer is now.
    std::optional<TimeRange> drag_;
};

} // namespace loomglass
