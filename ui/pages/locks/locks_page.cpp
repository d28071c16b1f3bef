#include "ui/pages/locks/locks_page.h"

#include "models/analysis/wait_lists.h"
#include "models/analysis/wait_words.h"
#include "ui/pages/locks/diagram_view.h"
#include "ui/widgets/click_area.h"
#include "ui/widgets/table.h"

#include <QSplitter>

namespace loomglass {
namespace {

using LockRow = LocksPage::Row;

constexpr std::size_t mostLockRows = 500;
constexpr std::size_t mostFindingTabs = 5;

TableModel<LockRow>* lockModel(QObject* parent) {
    using Row = const LockRow&;
    return new TableModel<LockRow>(
        {{.title = "Resource", .text = &LockRow::name},
         {.title = "Holder or state", .text = &LockRow::status},
         {.title = "Waiters",
          .text = [](Row row) { return countText(row.waiters); },
          .number = &LockRow::waiters},
         {.title = "Longest",
          .text = [](Row row) { return row.longest.count() > 0 ? durationText(row.longest) : ""; },
          .number = [](Row row) { return row.longest.count(); },
          .explanation = "The longest wait is at least this long."},
         {.title = "Where", .text = &LockRow::place, .code = true}},
        parent, &LockRow::identity);
}

LockRow lockRow(const WaitGraph& graph, const ContendedResource& entry) {
    const Snapshot& snapshot = graph.snapshot();
    const Thread& oldest = snapshot.threads[entry.oldest];
    const WaitGraph::Threads holders = graph.holdersOf(entry.resource);
    LockRow row{.name = oneLine(capitalised(resourceWords(graph, entry.resource))),
                .status = oneLine(statusWords(graph, entry.resource)),
                .place = stackTitle(snapshot.symbols, oldest.stack),
                .waiters = entry.waiters,
                .longest = snapshot.age(oldest.since),
                .thread = holders.empty() ? oldest.id : snapshot.threads[holders.front()].id};
    const std::uint32_t hash = snapshot.resources[entry.resource].hash;
    row.identity = row.name + (hash != 0 ? QString::number(hash) : row.place);
    return row;
}

} // namespace

struct LocksPage::Analysis {
    std::shared_ptr<const Diagnosis> diagnosis;
    std::vector<Row> rows;
    /// The findings that have a graph, and the one of them that is drawn, if any.
    std::vector<const Finding*> findings;
    const Finding* drawn = nullptr;
    WaitDiagram diagram;
    QString caption;
};

LocksPage::LocksPage(Workspace& workspace)
    : Page(workspace),
      diagnostician_(Diagnostician::of(workspace)),
      diagram_(new DiagramView([this, &workspace](const WaitDiagram::Node& node) {
          if (!node.threads.empty()) {
              workspace.selectThread(analysis_->diagnosis->snapshot->threads[node.threads[0]].id);
          }
      })),
      rows_(lockModel(this)),
      table_(new Table("Contended resources", rows_, 4)) {
    for (const auto& [column, width] : {std::pair(0, 200), {1, 220}, {2, 68}, {3, 76}}) {
        table_->setColumnWidth(column, width);
    }
    QWidget* tabs = framed(hbox({framed(tabs_), nullptr}));
    tabs->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QVBoxLayout* heading = vbox({tabs, caption_});
    heading->setContentsMargins(space::m, space::s, space::m, 0);
    QVBoxLayout* graph = vbox({framed(heading), scrolling(diagram_)}, 0);
    graph->setStretch(1, 1);
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(framed(graph));
    halves->addWidget(table_);
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->setSizes({7500, 2500});
    halves->setFocusProxy(table_);
    setContent(halves);

    connect(table_, &Table::picked, this, [this, &workspace](const QModelIndex& index) {
        picked_ = rows_->at(index.row()).identity;
        workspace.selectThread(rows_->at(index.row()).thread);
        invalidate();
    });
    connect(&diagnostician_, &Diagnostician::focusMoved, this, [this] {
        picked_.clear();
        table_->clearSelection();
    });
    connect(&diagnostician_, &Diagnostician::changed, this, &LocksPage::invalidate);
}

void LocksPage::refresh() {
    const auto& diagnosis = diagnostician_.diagnosis();
    if (!diagnosis) {
        return;
    }
    // The diagnosis trails the view; its filter is then applied to the older snapshot.
    job().run(
        [diagnosis, view = workspace().view(), filter = workspace().filter(),
         focused = diagnostician_.focused(), picked = picked_](const Work&) {
            const SnapshotPtr& snapshot = diagnosis->snapshot;
            return snapshot == view->snapshot
                       ? analyse(diagnosis, *view, focused, picked)
                       : analyse(diagnosis, {snapshot, filter.select(*snapshot)}, focused, picked);
        },
        [this](const std::shared_ptr<const Analysis>& analysis) { present(analysis); });
}

LocksPage::Analysis LocksPage::analyse(std::shared_ptr<const Diagnosis> diagnosis, const View& view,
                                       const Finding* focused, const QString& picked) {
    Analysis analysis{std::move(diagnosis)};
    const WaitGraph& graph = *analysis.diagnosis->graph;
    const std::vector<ContendedResource> contended =
        contendedResources(graph, view.threads, mostLockRows);
    for (const ContendedResource& entry : contended) {
        analysis.rows.push_back(lockRow(graph, entry));
    }
    for (const Finding& finding : analysis.diagnosis->findings) {
        if (hasWaitEdges(graph.snapshot(), finding) &&
            (analysis.findings.size() < mostFindingTabs || &finding == focused)) {
            analysis.findings.push_back(&finding);
            analysis.drawn = !analysis.drawn || &finding == focused ? &finding : analysis.drawn;
        }
    }

    const auto row = std::ranges::find(analysis.rows, picked, &Row::identity);
    if (row == analysis.rows.end() && analysis.drawn != nullptr) {
        analysis.diagram = diagramOf(graph, analysis.drawn->threads());
        analysis.caption = toQString(analysis.drawn->summary);
    } else if (!contended.empty()) {
        const std::size_t at = row == analysis.rows.end() ? 0 : row - analysis.rows.begin();
        analysis.drawn = nullptr;
        analysis.diagram = diagramOf(graph, threadsAround(graph, contended[at].resource));
        analysis.caption = dotted({analysis.rows[at].name, analysis.rows[at].status});
    }
    if (analysis.diagram.omitted > 0) {
        analysis.caption += " Not drawn: " + countText(analysis.diagram.omitted, "thread") + ".";
    }
    return analysis;
}

void LocksPage::present(const std::shared_ptr<const Analysis>& analysis) {
    analysis_ = analysis;
    rows_->setRows(analysis->rows);
    diagram_->setDiagram({analysis, &analysis->diagram});
    caption_->setText(analysis->caption);
    presentEach<QPushButton>(
        tabs_, analysis->findings.size(),
        [this](std::size_t i) {
            return pushButton(
                {},
                [this, i] {
                    diagnostician_.focus(*analysis_->diagnosis, *analysis_->findings.at(i));
                },
                "tab");
        },
        [&](QPushButton& tab, std::size_t i) {
            const Finding& finding = *analysis->findings[i];
            tab.setText(toQString(capitalised(std::string(finding.kind))).replace(u'-', u' '));
            tab.setIcon(iconOf(finding.severity == Severity::Info ? Icon::Info : Icon::Warning,
                               toneOf(finding.severity)));
            setPlainTip(&tab, toQString(finding.summary));
            tab.setCheckable(true);
            tab.setChecked(&finding == analysis->drawn);
        });
    if (!analysis->diagram.nodes.empty()) {
        showContent();
    } else if (workspace().view()->threads.empty() && workspace().narrowed()) {
        showNoMatch();
    } else {
        showEmpty(Icon::Locks, "No contention",
                  analysis->diagnosis->snapshot->target.source == SourceKind::Dump
                      ? "The dump names no lock that a thread waits for. Not every dump names them."
                      : "No thread waits for a lock, and no two wait for the same object.");
    }
}

} // namespace loomglass
