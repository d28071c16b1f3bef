#include "ui/pages/yield_sites_view.h"

#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace loomglass {
namespace {

/// The first column: a site's colour in the timeline.
class SwatchDelegate : public QStyledItemDelegate {
public:
    SwatchDelegate(std::function<QColor(int)> colorOf, QObject* parent)
        : QStyledItemDelegate(parent), colorOf_(std::move(colorOf)) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                   const QModelIndex& /*index*/) const override {
        return {space::xl, space::row};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->fillRect(option.rect.left() + space::m, option.rect.center().y() - 4, 10, 10,
                          colorOf_(index.row()));
    }

private:
    std::function<QColor(int)> colorOf_;
};

/// An estimate needs few digits. A million threads wait for longer than a `Duration` holds.
QString summedTimeText(double seconds) {
    using namespace std::chrono;
    const duration<double> time(seconds);
    if (time >= days(100)) {
        return countText(round<days>(time).count(), "day");
    }
    if (time >= hours(10)) {
        return countText(round<hours>(time).count()) + " h";
    }
    return durationText(time >= minutes(10) ? round<minutes>(time) : round<Duration>(time));
}

} // namespace

YieldSitesView::YieldSitesView(Workspace& workspace, GroupColors& colors)
    : model_(new TableModel<YieldSite>(
          columns(), this,
          [](const YieldSite& site) {
              return QString("%1 %2").arg(site.key.stack).arg(int(site.key.reason));
          })),
      table_(new Table("Yield sites", model_, 1)) {
    const auto colorOf = [this, &colors](int row) {
        const SiteKey site = model_->at(row).key;
        return site.reason == YieldReason::Pinned ? theme().color(ThreadState::Pinned)
                                                  : colors.of(snapshot_->symbols, site.stack).color;
    };
    table_->setItemDelegateForColumn(0, new SwatchDelegate(colorOf, table_));
    table_->header()->setMinimumSectionSize(space::xl);
    int column = 0;
    for (const int width : {space::xl, 0, 104, 88, 100, 72}) {
        table_->setColumnWidth(column++, width);
    }
    table_->sortByColumn(3, Qt::DescendingOrder);
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &YieldSitesView::showCurrent);
    const auto showThreads = [this, &workspace] {
        const SiteKey site = model_->at(table_->currentIndex().row()).key;
        workspace.selectGroup({site.stack, stateAt(snapshot_->symbols, site)});
        workspace.showPage("Threads");
    };
    connect(table_, &Table::activated, this, showThreads);
    threads_ = pushButton("Show the threads that wait here", showThreads, "link");
    addWidget(table_);
    addWidget(scrolling(framed(vbox(
        {waits_, bars_, framed(hbox({threads_, nullptr})), stack_, nullptr}, space::s, space::m))));
    setChildrenCollapsible(false);
    setSizes({700, 300});
}

std::vector<TableColumn<YieldSite>> YieldSitesView::columns() {
    using S = const YieldSite&;
    const auto ifWaited = [this](S site, const QString& text) {
        return site.away.count > 0 ? about_ + text : QString();
    };
    return {
        {.text = [](S) { return QString(); }},
        {.title = "Site",
         .text =
             [this](S site) {
                 const Frame* frame = snapshot_->symbols.titleFrame(site.key.stack);
                 return frame ? shortName(*frame) +
                                    (frame->line >= 0 ? QString(":%1").arg(frame->line) : "")
                              : "Unknown";
             },
         .explanation = "The innermost frame outside the JDK. Each row is a different stack.",
         .code = true},
        {.title = "Reason",
         .text = [this](S site) { return toQString(causeOf(snapshot_->symbols, site.key)); }},
        {.title = "Count",
         .text = [this](S site) { return about_ + countText(site.count()); },
         .number = [](S site) { return static_cast<double>(site.count()); },
         .share =
             [this](S site) {
                 return static_cast<double>(site.count()) / static_cast<double>(mostCount_);
             }},
        {.title = "Waited",
         .text = [=](S site) { return ifWaited(site, summedTimeText(site.away.total)); },
         .number = [](S site) { return site.away.total; },
         .explanation = "From unmount to mount, summed over the waits that have ended."},
        {.title = "Longest",
         .text =
             [](S site) {
                 return site.away.count > 0 ? durationText(site.away.longest) : QString();
             },
         .number = [](S site) { return static_cast<double>(site.away.longest.count()); },
         .explanation =
             "The longest wait that was sampled. Long waits have a budget of their own."},
    };
}

void YieldSitesView::setSites(SnapshotPtr snapshot, const SiteRanking& ranking) {
    // The table sorts on the GUI thread, so it gets only those that lead by some measure.
    constexpr std::ptrdiff_t leaders = 500;
    snapshot_ = std::move(snapshot);
    about_ = ranking.exact ? "" : "≈ ";
    std::vector<YieldSite> sites = ranking.yields;
    if (std::ssize(sites) > 2 * leaders) {
        std::ranges::nth_element(sites.begin() + leaders, sites.begin() + 2 * leaders, sites.end(),
                                 std::greater(),
                                 [](const YieldSite& site) { return site.away.total; });
        sites.resize(2 * leaders);
    }
    std::copy_n(ranking.pins.begin(), std::min(std::ssize(ranking.pins), leaders),
                std::back_inserter(sites));
    mostCount_ = 1;
    for (const YieldSite& site : sites) {
        mostCount_ = std::max(mostCount_, site.count());
    }
    model_->setRows(std::move(sites));
    if (!table_->currentIndex().isValid()) {
        table_->setCurrentIndex(model_->index(0, 1));
    }
    showCurrent();
}

void YieldSitesView::showCurrent() {
    const QModelIndex current = table_->currentIndex();
    const YieldSite site = current.isValid() ? model_->at(current.row()) : YieldSite();
    QStringList facts;
    if (site.away.count > 0) {
        facts << "Waits " + about_ + durationText(site.away.mean()) + " on average";
    }
    if (site.queued.count > 0) {
        facts << "queued " + about_ + durationText(site.queued.mean());
    }
    if (site.mounted.count > 0) {
        facts << "runs " + about_ + durationText(site.mounted.mean()) + " before it leaves";
    }
    waits_->setText(!current.isValid() ? "No yield has been sampled."
                    : site.key.reason == YieldReason::Pinned
                        ? "The thread kept its carrier here. The timeline shows for how long."
                        : dotted(facts));
    threads_->setVisible(current.isValid());
    bars_->setVisible(site.away.count > 0);
    bars_->setHistogram(site.away, theme().color(stateAt(snapshot_->symbols, site.key)));
    stack_->setStack(snapshot_->symbols, site.key.stack);
}

} // namespace loomglass
