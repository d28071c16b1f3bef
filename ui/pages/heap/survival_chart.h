#pragma once

#include "models/store/heap.h"

#include <QWidget>

namespace loomglass {

/// How many of a tag set's objects have been alive, from their tagging until now.
class SurvivalChart : public QWidget {
public:
    SurvivalChart();

    void setSet(TagSet set, WallTime now);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    QRect plot() const;
    Duration span() const;

    TagSet set_;
    WallTime now_;
};

} // namespace loomglass
