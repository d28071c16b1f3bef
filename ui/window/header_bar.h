#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/basics.h"

class QLineEdit;

namespace loomglass {

/// What is open, the filter, and the buttons of the main actions.
class HeaderBar : public QFrame {
public:
    HeaderBar(Workspace& workspace, QAction* close);

    void addButton(QAction* action);
    void focusFilter();

private:
    void makeFilter();
    void presentTarget();
    void presentFilter();

    Workspace& workspace_;
    ElidedLabel* name_ = new ElidedLabel(TextStyle::Heading);
    ElidedLabel* details_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    QPushButton* chip_;
    QLineEdit* filter_;
};

} // namespace loomglass
