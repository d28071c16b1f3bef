#pragma once

#include "ui/inspector/section.h"

namespace loomglass {

/// A thread's recorded mounts, and the ways to trace it.
class MountsSection : public InspectorSection {
public:
    explicit MountsSection(Workspace& workspace);

protected:
    bool appliesTo(const Subject& subject) const override;
    void present(const Subject& subject) override;

private:
    void watchFrame();

    Job job_;
    QLabel* facts_ = paragraph();
    QPushButton* trace_;
    QPushButton* watch_;
};

} // namespace loomglass
