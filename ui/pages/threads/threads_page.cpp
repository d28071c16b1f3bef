#include "ui/pages/threads/threads_page.h"

#include "models/items/text.h"
#include "ui/pages/threads/outline_header.h"
#include "ui/pages/threads/outline_view.h"
#include "ui/window/features.h"

#include <QMenu>
#include <QScrollBar>
#include <QSettings>

#include <numeric>

namespace loomglass {
namespace {

constexpr const char* modeSetting = "threads/mode";

std::vector<ThreadColumn> allThreadColumns() {
    std::vector<ThreadColumn> columns = standardThreadColumns();
    std::ranges::move(features().threadColumns, std::back_inserter(columns));
    return columns;
}

QString outlineSummary(const Outline& outline) {
    const Arrangement& arrangement = *outline.arrangement;
    const auto& kinds = outline.snapshot().kindCounts;
    const std::int64_t all = std::accumulate(kinds.begin(), kinds.end(), std::int64_t{0});
    const std::int64_t shown = std::ssize(arrangement.members);
    QString text =
        (shown == all ? QString() : countText(shown) + " of ") + countText(all, "thread");
    if (arrangement.mode != OutlineMode::List) {
        text += " in " + countText(std::ssize(arrangement.branches),
                                   arrangement.mode == OutlineMode::Groups ? "group" : "container");
    }
    return text;
}

} // namespace

ThreadsPage::ThreadsPage(Workspace& workspace)
    : Page(workspace), list_(new OutlineView(workspace, allThreadColumns())) {
    setMode(static_cast<OutlineMode>(std::clamp(QSettings().value(modeSetting).toInt(), 0, 2)));
    addBar(makeBar());
    setContent(list_);
    connect(&list_->header(), &QHeaderView::sortIndicatorChanged, this, &ThreadsPage::rearrange);
    connect(&workspace, &Workspace::filterChanged, this,
            [this] { list_->verticalScrollBar()->setValue(0); });
    connect(list_, &OutlineView::toggled, this, &ThreadsPage::toggle);
    connect(list_, &OutlineView::menuRequested, this, &ThreadsPage::openMenu);
    connect(list_, &OutlineView::copyRequested, this,
            [this](int row) { copyToClipboard(copyText(row)); });
}

QWidget* ThreadsPage::makeBar() {
    const auto tab = [this](OutlineMode mode, const char* name, const char* purpose) {
        QPushButton* button = pushButton(name, [this, mode] { setMode(mode); }, "tab");
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(mode == mode_);
        setPlainTip(button, purpose);
        return button;
    };
    auto* bar = hbox({tab(OutlineMode::Groups, "Groups", "Threads with the same stack and state"),
                      tab(OutlineMode::List, "List", "A row for each thread"),
                      tab(OutlineMode::Containers, "Containers",
                          "Threads by the executor or structured scope that started them"),
                      nullptr, summary_},
                     space::xs);
    bar->setContentsMargins(space::s, space::s, space::l, space::xs);
    summary_->setAccessibleName("Threads on show");
    return framed(bar);
}

void ThreadsPage::setMode(OutlineMode mode) {
    mode_ = mode;
    QSettings().setValue(modeSetting, static_cast<int>(mode));
    list_->header().setMode(mode);
    rearrange();
}

void ThreadsPage::rearrange() {
    orderChanged_ = true;
    job().cancel();
    invalidate();
}

void ThreadsPage::toggle(std::uint64_t branch) {
    if (opened_[mode_].erase(branch) == 0) {
        opened_[mode_].insert(branch);
    }
    invalidate();
}

void ThreadsPage::refresh() {
    const ViewPtr view = workspace().view();
    const OutlinePtr& last = list_->outline();
    job().run(
        [view, earlier = last && !orderChanged_ ? last->arrangement : nullptr, mode = mode_,
         order = list_->header().order(), opened = opened_[mode_]](const Work& work) {
            return layOut(earlier && earlier->view == view
                              ? earlier
                              : std::make_shared<Arrangement>(
                                    arrange(view, mode, order, earlier.get(), work)),
                          opened);
        },
        [this](const OutlinePtr& outline) { present(outline); });
}

void ThreadsPage::present(const OutlinePtr& outline) {
    list_->setOutline(outline, !orderChanged_);
    orderChanged_ = false;
    summary_->setText(outlineSummary(*outline));
    if (!outline->rows.empty()) {
        showContent();
    } else if (workspace().narrowed()) {
        showNoMatch();
    } else {
        showEmpty(Icon::Threads, "No threads", "This snapshot lists none.");
    }
}

QString ThreadsPage::copyText(int row) const {
    const Outline& outline = *list_->outline();
    const OutlineRow& item = outline.rows[row];
    const bool hasStack = !item.branch || outline.isGroup(item);
    return list_->rowText(row) + u'\n' +
           (hasStack ? stackText(outline.snapshot().symbols, outline.threadOf(item).stack) : "");
}

void ThreadsPage::openMenu(int row, const QPoint& position) {
    const Outline& outline = *list_->outline();
    const OutlineRow& item = outline.rows[row];
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const auto addTerm = [&](const QString& text, const QString& term) {
        menu->addAction(text, [this, term] { workspace().addFilterTerm(term); });
    };
    menu->addAction("Copy", [text = copyText(row)] { copyToClipboard(text); });
    menu->addAction("Copy name",
                    [text = list_->rowText(row).section(u'\t', 0, 0)] { copyToClipboard(text); });
    menu->addSeparator();
    if (!item.branch || outline.isGroup(item)) {
        const Thread& thread = outline.threadOf(item);
        addTerm("Show threads in this state", "state:" + toQString(nameOf(thread.state)));
        if (const Frame* title = outline.snapshot().symbols.titleFrame(thread.stack)) {
            addTerm("Show threads with this frame", "frame:" + shortName(*title));
            addTerm("Hide threads with this frame", "-frame:" + shortName(*title));
        }
    } else if (const ContainerId container = outline.branchOf(item).container; container != 0) {
        addTerm("Show threads in this container",
                "container:\"" + containerTitle(outline.snapshot(), container) + u'"');
    }
    menu->popup(position);
}

} // namespace loomglass
