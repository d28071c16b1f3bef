#include "ui/window/history_panel.h"

#include "models/items/text.h"
#include "ui/charts/history_strip.h"

#include <QPainter>

namespace loomglass {
namespace {

QIcon stateSwatch(ThreadState state) {
    QPixmap pixmap(40, 40);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().color(state));
    painter.drawRoundedRect(2, 6, 28, 28, 8, 8);
    painter.end();
    return pixmap;
}

} // namespace

HistoryPanel::HistoryPanel(Workspace& workspace)
    : workspace_(workspace),
      back_(pushButton(
          "Back to newest", [&workspace] { workspace.lookBack({}); }, "link")),
      strip_(new HistoryStrip(workspace)) {
    auto* legend =
        hbox({sectionHeader("Virtual threads", meaningOf(ThreadKind::Virtual))}, space::s);
    for (std::size_t index = 0; index < states_.size(); ++index) {
        const auto state = static_cast<ThreadState>(index);
        const QString term = "state:" + toQString(nameOf(state));
        const auto toggle = [&workspace, term] {
            QStringList terms = workspace.filterText().split(u' ', Qt::SkipEmptyParts);
            const bool had = terms.contains(term);
            terms.removeIf([](const QString& each) { return each.startsWith("state:"); });
            workspace.setFilterText((had ? terms : terms << term).join(u' '));
        };
        QPushButton* button = states_[index] = pushButton({}, toggle, "legend");
        button->setIcon(stateSwatch(state));
        button->setIconSize({14, 14});
        button->setFont(theme().font(TextStyle::Small));
        button->setAccessibleName(term);
        button->setMinimumWidth(1);
        setPlainTip(button, meaningOf(state) + " Click to filter by this state.");
        legend->addWidget(button);
    }
    legend->addStretch(1);
    legend->addWidget(past_);
    legend->addWidget(back_);
    legend->setContentsMargins(space::l, 0, space::l, 0);
    QWidget* heading = framed(legend);
    heading->setFixedHeight(32);
    setLayout(vbox({heading, strip_}, 0));
    setLook(this, "chrome");
    connect(&workspace, &Workspace::viewChanged, this, &HistoryPanel::present);
    connect(&workspace, &Workspace::timeChanged, this, &HistoryPanel::present);
    present();
}

void HistoryPanel::present() {
    const SnapshotPtr snapshot = workspace_.snapshot();
    for (std::size_t index = 0; index < states_.size(); ++index) {
        const std::uint32_t count = snapshot ? snapshot->stateCounts[index] : 0;
        states_[index]->setText(countText(count) + u' ' + toQString(stateNames[index]));
        states_[index]->setVisible(count > 0);
    }
    QString past;
    if (const auto range = workspace_.range()) {
        past = "Range " + clockText(range->from) + " to " + clockText(range->to);
    } else if (workspace_.pastTime() && snapshot) {
        past = "Looking back to " + clockText(snapshot->time);
    }
    past_->setText(past);
    back_->setVisible(!past.isEmpty());
    // A single dump has no history.
    strip_->setVisible(workspace_.session()->port<CensusPort>() || workspace_.moments().size() > 1);
}

} // namespace loomglass
