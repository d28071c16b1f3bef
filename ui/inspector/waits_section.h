#pragma once

#include "models/analysis/wait_lists.h"
#include "models/items/diagnostician.h"
#include "ui/inspector/section.h"

namespace loomglass {

/// Links a thread to what it waits for, to who holds that, and to those that it holds up.
class WaitsSection : public InspectorSection {
public:
    explicit WaitsSection(Workspace& workspace);

protected:
    bool appliesTo(const Subject& subject) const override;
    void present(const Subject& subject) override;

private:
    void showLinks();

    Diagnostician& diagnostician_;
    Job job_;
    ThreadId thread_ = 0;
    std::shared_ptr<const std::vector<WaitLink>> links_;
};

} // namespace loomglass
