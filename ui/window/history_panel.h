#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/basics.h"

namespace loomglass {

/// The history strip under its legend, which counts the states and filters by them.
class HistoryPanel : public QFrame {
public:
    explicit HistoryPanel(Workspace& workspace);

private:
    void present();

    Workspace& workspace_;
    std::array<QPushButton*, stateNames.size()> states_{};
    ElidedLabel* past_ = new ElidedLabel(TextStyle::Small, Tone::Accent);
    QPushButton* back_;
    QWidget* strip_;
};

} // namespace loomglass
