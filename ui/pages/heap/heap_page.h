#pragma once

#include "ui/pages/page.h"

namespace loomglass {

/// Counts by class, tag sets, holders and the memory of threads, a tab each.
class HeapPage : public Page {
public:
    explicit HeapPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QLabel* use_ = plainLabel({}, TextStyle::Small, Tone::Neutral);
};

} // namespace loomglass
