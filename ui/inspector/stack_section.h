#pragma once

#include "ui/inspector/section.h"

namespace loomglass {

class StackView;

class StackSection : public InspectorSection {
public:
    explicit StackSection(Workspace& workspace);

protected:
    void present(const Subject& subject) override;

private:
    StackView* stack_;
    QLabel* note_ = paragraph({}, TextStyle::Small, Tone::Neutral);
};

} // namespace loomglass
