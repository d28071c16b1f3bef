#pragma once

#include "models/analysis/timeline.h"
#include "ui/charts/group_colors.h"
#include "ui/charts/time_chart.h"

namespace loomglass {

/// All that the timeline paints. It is made off the GUI thread.
struct TimelineScene {
    Timeline timeline;
    /// The selected thread, which has the first row; 0 if there is none.
    ThreadId thread = 0;
    TimelineLane threadLane{SpanLane(0)};
    /// In rising order. With a filter, the spans of all other threads fade.
    std::optional<std::vector<ThreadId>> wanted;
};

/// A lane for each carrier, and one for the selected thread.
class CarrierTimeline : public TimeChart {
    Q_OBJECT

public:
    CarrierTimeline();

    void setScene(std::shared_ptr<const TimelineScene> scene);
    GroupColors& colors() { return colors_; }

signals:
    void threadPicked(loomglass::ThreadId thread);

protected:
    void paintRow(QPainter& painter, int row, const QRect& area) override;
    QString describe(int row, WallTime time) const override;
    void pick(int row, WallTime time) override;

private:
    const TimelineLane& laneAt(int row) const;
    bool isThreadRow(int row) const { return row == 0 && scene_->thread != 0; }
    void paintPiece(QPainter& painter, const QRect& lane, const TimelinePiece& piece, bool own);
    void paintAbsences(QPainter& painter, const QRect& lane,
                       std::span<const TimelinePiece> pieces) const;
    /// From when the thread needed only a carrier, between `before` and its next span.
    std::optional<WallTime> queuedFrom(const Span& before) const;
    std::optional<Span> spanAfter(const Span& before) const;
    QString describeSpan(const Span& span) const;
    QString describeAbsence(WallTime time) const;

    std::shared_ptr<const TimelineScene> scene_;
    GroupColors colors_;
};

} // namespace loomglass
