#pragma once

#include "models/items/outline.h"
#include "ui/pages/page.h"

namespace loomglass {

class OutlineView;

/// Every thread that passes the filter: in groups, as a list, or by container.
class ThreadsPage : public Page {
public:
    explicit ThreadsPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makeBar();
    void setMode(OutlineMode mode);
    /// Starts again at once and from the top, since the user has asked for another order.
    void rearrange();
    void toggle(std::uint64_t branch);
    void present(const OutlinePtr& outline);
    QString copyText(int row) const;
    void openMenu(int row, const QPoint& position);

    OutlineView* list_;
    ElidedLabel* summary_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    OutlineMode mode_ = OutlineMode::Groups;
    std::map<OutlineMode, std::set<std::uint64_t>> opened_;
    bool orderChanged_ = false;
};

} // namespace loomglass
