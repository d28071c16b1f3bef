#include "ui/pages/overview/state_summary.h"

#include "models/items/text.h"
#include "ui/widgets/click_area.h"

#include <QPainter>
#include <QPainterPath>

#include <numeric>

namespace loomglass {
namespace {

constexpr int stateBarHeight = 10;

} // namespace

StateSummary::StateSummary(Workspace& workspace) {
    QHBoxLayout* tiles = hbox({}, 0);
    for (std::size_t i = 0; i < figures_.size(); ++i) {
        const auto state = static_cast<ThreadState>(i);
        figures_[i] = plainLabel({}, TextStyle::Heading);
        auto* tile = new ClickArea(
            vbox({figures_[i], new StateChip(state)}, 0, space::s), [&workspace, state] {
                workspace.addFilterTerm("kind:virtual state:" + toQString(nameOf(state)));
                workspace.showPage("Threads");
            });
        tile->setAccessibleName(toQString(nameOf(state)));
        setPlainTip(tile, meaningOf(state));
        tiles->addWidget(tile, 1);
    }
    tiles->setContentsMargins(0, stateBarHeight + space::xs, 0, 0);
    setLayout(tiles);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void StateSummary::setCounts(const StateCounts& counts) {
    counts_ = counts;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        // The usual states keep their places, so that figures do not jump about.
        const auto state = static_cast<ThreadState>(i);
        const bool rare = state == ThreadState::Stopped || state == ThreadState::Unknown;
        figures_[i]->setText(countText(counts[i]));
        figures_[i]->parentWidget()->setVisible(counts[i] > 0 || !rare);
    }
    update();
}

void StateSummary::paintEvent(QPaintEvent* /*event*/) {
    constexpr double narrowest = 3;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outline;
    outline.addRoundedRect(0, 0, width(), stateBarHeight, stateBarHeight / 2.0,
                           stateBarHeight / 2.0);
    painter.fillPath(outline, theme().colors().border);
    painter.setClipPath(outline);
    const double total = std::accumulate(counts_.begin(), counts_.end(), 0.0);
    const auto present = std::ranges::count_if(counts_, [](auto count) { return count > 0; });
    const double shared = width() - narrowest * static_cast<double>(present);
    double left = 0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        if (counts_[i] > 0) {
            const double span = narrowest + shared * counts_[i] / total;
            painter.fillRect(QRectF(left, 0, span, stateBarHeight),
                             theme().color(static_cast<ThreadState>(i)));
            left += span;
        }
    }
}

} // namespace loomglass
