#include "ui/pages/overview/overview_page.h"

#include "ui/pages/overview/finding_card.h"
#include "ui/pages/overview/state_summary.h"
#include "ui/widgets/table.h"

namespace loomglass {
namespace {

constexpr std::size_t findingsAtFirst = 4;
constexpr std::size_t findingsAtMost = 200;

QWidget* overviewPart(const QString& title, QLabel* note, QWidget* body) {
    note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* heading = hbox({sectionHeader(title), note}, space::m);
    heading->setStretch(1, 1);
    return framed(vbox({framed(heading), body}));
}

} // namespace

OverviewPage::OverviewPage(Workspace& workspace)
    : Page(workspace),
      diagnostician_(Diagnostician::of(workspace)),
      verdict_(new VerdictCard),
      more_(pushButton(
          {},
          [this] {
              allFindings_ = !allFindings_;
              presentFindings();
          },
          "link")),
      states_(new StateSummary(workspace)),
      carriers_(carrierModel(this)),
      groups_(groupModel(this,
                         [&workspace](GroupKey key) {
                             const std::vector<Badge> badges = workspace.badgesOf(key);
                             return badges.empty() ? Badge() : badges.front();
                         })),
      carrierTable_(makeCarrierTable()) {
    setContent(scrolling(
        framed(vbox({framed(vbox({verdict_, framed(cards_), more_})),
                     overviewPart("Virtual threads", threadsNote_, states_),
                     overviewPart("Carriers", carriersNote_, carrierTable_),
                     overviewPart("Largest groups", plainLabel(), makeGroupTable()), nullptr},
                    space::xl, space::l))));
    connect(&diagnostician_, &Diagnostician::changed, this, [this] {
        presentFindings();
        presentCarriers();
    });
    presentFindings();
    presentCarriers();
}

QWidget* OverviewPage::makeCarrierTable() {
    auto* table = new Table("Carriers", carriers_, 3);
    table->fitRows(12);
    for (const auto& [column, width] : {std::pair(0, 84), {1, 92}, {2, 120}, {4, 76}, {5, 76}}) {
        table->setColumnWidth(column, width);
    }
    connect(table, &Table::picked, this, [this](const QModelIndex& index) {
        const CarrierRow& row = carriers_->at(index.row());
        workspace().selectThread(row.thread != 0 ? row.thread : row.id);
    });
    return table;
}

QWidget* OverviewPage::makeGroupTable() {
    auto* table = new Table("Largest groups", groups_, 2);
    table->fitRows(8);
    table->setColumnWidth(3, 170);
    connect(table, &Table::picked, this, [this](const QModelIndex& index) {
        workspace().selectGroup(groups_->at(index.row()).group.key);
    });
    connect(table, &Table::activated, this, [this] { workspace().showPage("Threads"); });
    connect(&workspace(), &Workspace::badgesChanged, table->viewport(),
            qOverload<>(&QWidget::update));
    return table;
}

void OverviewPage::refresh() {
    job().run([view = workspace().view()](const Work&) { return summarise(*view); },
              [this](const std::shared_ptr<const ViewSummary>& summary) {
                  const auto total =
                      std::accumulate(summary->states.begin(), summary->states.end(), 0LL);
                  threadsNote_->setText(countText(total) +
                                        (workspace().narrowed() ? " pass the filter" : " in all"));
                  states_->setCounts(summary->states);
                  groups_->setRows(summary->largest);
                  showContent();
              });
}

void OverviewPage::presentFindings() {
    const auto& diagnosis = diagnostician_.diagnosis();
    const std::size_t count = diagnosis ? diagnosis->findings.size() : 0;
    const std::size_t shown = std::min(count, allFindings_ ? findingsAtMost : findingsAtFirst);
    presentEach<FindingCard>(
        cards_, shown, [this](std::size_t i) { return new FindingCard(workspace(), i); },
        [](FindingCard& card, std::size_t) { card.present(); });
    cards_->parentWidget()->setVisible(count > 0);
    more_->setVisible(count > findingsAtFirst);
    more_->setText(allFindings_ ? "Show fewer findings"
                                : "Show " + countText(count - shown, "more finding"));

    verdict_->setVisible(count == 0);
    if (!diagnosis || diagnosis->tooEarly) {
        verdict_->setVerdict(Icon::Clock, Tone::Neutral, "Too early to tell",
                             "It takes a second look, a second later, to tell a hang from a "
                             "passing wait.");
    } else if (diagnosis->snapshot->target.source == SourceKind::Dump) {
        verdict_->setVerdict(Icon::Check, Tone::Good, "No findings",
                             toQString(diagnosis->carriers) +
                                 " A dump leaves much out: attach to the JVM to be sure.");
    } else {
        verdict_->setVerdict(Icon::Check, Tone::Good, "Nothing is stuck",
                             toQString(diagnosis->carriers) +
                                 " No deadlock, starvation or leak "
                                 "shows after " +
                                 durationText(diagnosis->watched) + " of watching.");
    }
}

void OverviewPage::presentCarriers() {
    const auto& diagnosis = diagnostician_.diagnosis();
    carriers_->setRows(diagnosis ? carrierRows(*diagnosis) : std::vector<CarrierRow>());
    carrierTable_->setVisible(carriers_->rowCount() > 0);
    if (diagnosis) {
        const auto& scheduler = diagnosis->snapshot->scheduler;
        carriersNote_->setText(toQString(diagnosis->carriers) +
                               (scheduler ? QString(" Parallelism %1, pool size %2, %3 queued.")
                                                .arg(scheduler->parallelism)
                                                .arg(scheduler->poolSize)
                                                .arg(countText(scheduler->queued))
                                          : QString()));
    }
}

} // namespace loomglass
