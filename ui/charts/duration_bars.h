#pragma once

#include "models/store/yield_sites.h"

#include <QWidget>

namespace loomglass {

/// A histogram of durations on a logarithmic axis.
class DurationBars : public QWidget {
public:
    DurationBars();

    void setHistogram(const DurationHistogram& histogram, const QColor& color);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    double bucketWidth() const;

    DurationHistogram histogram_;
    QColor color_;
};

} // namespace loomglass
