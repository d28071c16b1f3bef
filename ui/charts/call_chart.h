#pragma once

#include "models/analysis/trace_replay.h"
#include "models/store/snapshot.h"
#include "ui/charts/group_colors.h"
#include "ui/charts/time_chart.h"

namespace loomglass {

/// A trace, laid out for its chart and its list. It is made off the GUI thread.
struct TraceScene {
    TraceScene(SnapshotPtr snapshot, const Trace& trace, bool folded);

    /// It keeps `trace` alive.
    SnapshotPtr snapshot;
    const Trace& trace;
    bool folded;
    TraceReplay calls;
    /// By depth, each in the order of time.
    std::vector<std::vector<CallBar>> rows;
    std::vector<std::vector<CallBar>> frozenRows;
    /// The steps that show.
    std::vector<std::uint32_t> steps;
};

/// One thread's calls over time, under a row with its carriers and its suspensions.
class CallChart : public TimeChart {
    Q_OBJECT

public:
    CallChart();

    void setScene(std::shared_ptr<const TraceScene> scene);
    /// Marks a step, and brings it into view.
    void markStep(std::optional<std::uint32_t> step);

signals:
    void callPicked(std::uint32_t call);

protected:
    void paintRow(QPainter& painter, int row, const QRect& area) override;
    void paintOverlay(QPainter& painter, const QRect& area) override;
    QString describe(int row, WallTime time) const override;
    void pick(int row, WallTime time) override;

private:
    /// Calls `paint` with each item and its part of `area`, but with one item a pixel at most.
    template <class Item, class Paint>
    void forEachShown(const std::vector<Item>& items, const QRect& area, Paint paint) const;
    void paintStretches(QPainter& painter, const QRect& area) const;
    /// The row of depth 0.
    int firstCallRow() const { return scene_->calls.stretches.empty() ? 0 : 1; }

    std::shared_ptr<const TraceScene> scene_;
    GroupColors colors_;
    std::optional<TraceStep> marked_;
};

} // namespace loomglass
