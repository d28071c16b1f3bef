#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/placeholder.h"
#include "ui/window/features.h"

class QFormLayout;
class QStackedLayout;

namespace loomglass {

class Banner;

/// The selected thread or group: its facts, and then the sections.
class Inspector : public QWidget {
public:
    Inspector(Workspace& workspace, const std::vector<Maker<InspectorSection>>& sections);

    /// As for a `Page`.
    bool hasHeightForWidth() const override { return false; }

private:
    void present();
    void presentFacts(const Subject& subject);
    void setFact(const QString& name, const QString& value, const QString& explanation = {});
    void setLink(const QString& text, ThreadId thread);

    Workspace& workspace_;
    QStackedLayout* layers_;
    Placeholder* placeholder_ = new Placeholder;
    Banner* gone_;
    ElidedLabel* title_ = new ElidedLabel(TextStyle::Heading);
    ElidedLabel* subtitle_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    StateChip* state_ = new StateChip;
    QFormLayout* facts_;
    std::map<QString, ElidedLabel*> factLabels_;
    QPushButton* link_;
    ThreadId linked_ = 0;
};

} // namespace loomglass
