#include "ui/pages/flame_page.h"

#include "models/items/text.h"

#include <QMenu>

namespace loomglass {
namespace {

QString flameWeightText(Weight weight, std::int64_t amount) {
    return weight == Weight::Threads ? countText(amount, "thread")
                                     : "about " + durationText(std::chrono::microseconds(std::min(
                                                      amount, Duration::max().count() / 1000)));
}

} // namespace

FlamePage::FlamePage(Workspace& workspace) : Page(workspace) {
    QPushButton* zoomOut =
        pushButton("Zoom out", [this] { graph_->zoomTo(CallTree::root); }, "link");
    QPushButton* threads = pushButton("Show threads", [this] { showCurrentThreads(); }, "link");
    QHBoxLayout* above = hbox({caption_, matched_, zoomOut}, space::m);
    above->setContentsMargins(space::m, 0, space::m, space::s);
    above->setStretch(0, 1);
    QHBoxLayout* below = hbox({detail_, threads}, space::m, space::m);
    below->setStretch(0, 1);
    QWidget* content = framed(vbox({framed(above), graph_, rule(), framed(below)}, 0));
    content->setFocusProxy(graph_);
    addBar(makeBar());
    setContent(content);

    connect(graph_, &FlameGraph::picked, this, &FlamePage::selectCurrent);
    connect(graph_, &FlameGraph::zoomed, this,
            [this, zoomOut] { zoomOut->setVisible(graph_->zoom() != CallTree::root); });
    connect(graph_, &FlameGraph::menuOpening, this, [this](QMenu* menu) {
        menu->addAction("Show threads", this, &FlamePage::showCurrentThreads);
    });
    connect(&workspace, &Workspace::subjectChanged, this, &FlamePage::markSelection);
}

QPushButton* FlamePage::toggle(const QString& text, const QString& explanation, bool on) {
    QPushButton* button = pushButton(text, [this] { invalidate(); });
    button->setCheckable(true);
    button->setChecked(on);
    setPlainTip(button, explanation);
    return button;
}

QWidget* FlamePage::makeBar() {
    weight_->addItems({"Threads", "Time waiting", "Time running", "Time pinned"});
    weight_->setAccessibleName("Weight");
    setPlainTip(weight_, "What the width of a box stands for.");
    connect(weight_, &QComboBox::currentIndexChanged, this, &FlamePage::invalidate);
    search_->setPlaceholderText("Find a method");
    search_->setAccessibleName("Find a method");
    search_->setClearButtonEnabled(true);
    connect(search_, &QLineEdit::textChanged, this, &FlamePage::search);
    return framed(
        hbox({weight_, bottomUp_, foldJdk_, foldRecursion_, search_}, space::s, space::m));
}

void FlamePage::refresh() {
    const auto range = workspace().range();
    job().run(
        [session = workspace().session(), scope = ThreadScope(workspace()),
         from = range ? range->from : WallTime{},
         weight = static_cast<Weight>(weight_->currentIndex()),
         options = CallTreeOptions{bottomUp_->isChecked(), foldJdk_->isChecked(),
                                   foldRecursion_->isChecked()}](const Work& work) {
            return buildFlame(*session, scope, from, weight, options, work);
        },
        [this](std::shared_ptr<const Flame> flame) { present(std::move(flame)); });
}

void FlamePage::present(std::shared_ptr<const Flame> flame) {
    if (flame->weight != Weight::Threads && flame->looks < 2) {
        showUnavailable("One moment shows no time",
                        workspace().connected()
                            ? "Time is estimated from several looks. The next one is on its way."
                            : "Time is estimated from several looks. Open several dumps of one "
                              "process together, or move to a later moment.");
        return;
    }
    if (flame->tree[CallTree::root].weight == 0) {
        flame->weight == Weight::Threads
            ? showNoMatch()
            : showEmpty(Icon::Flame, "No such time was seen",
                        QString("None of %1 over %2 found a thread in that state.")
                            .arg(countText(flame->looks, "look"), durationText(flame->span)));
        return;
    }
    if (flame_ && flame_->options.bottomUp != flame->options.bottomUp) {
        graph_->returnToRoot();
    }
    flame_ = std::move(flame);
    graph_->setTree({flame_, &flame_->tree}, std::bind_front(flameWeightText, flame_->weight));
    caption_->setText(caption());
    detail_->setText(graph_->describe(graph_->current()));
    search();
    markSelection();
    showContent();
}

QString FlamePage::caption() const {
    return dotted({flame_->weight == Weight::Threads
                       ? "Width is the number of threads"
                       : QString("Time summed over threads, estimated from %1 over %2")
                             .arg(countText(flame_->looks, "look"), durationText(flame_->span)),
                   flame_->options.bottomUp ? "callers below" : "callers above",
                   "double-click to zoom"});
}

void FlamePage::search() {
    if (!flame_ || search_->text().isEmpty()) {
        searchJob_.cancel();
        matched_->clear();
        graph_->setMatches({});
        return;
    }
    const auto find = [flame = flame_, text = search_->text().toStdString()](const Work&) {
        return flame->tree.search(text);
    };
    searchJob_.run(find, [this](const std::shared_ptr<const CallTree::Matches>& matches) {
        graph_->setMatches(matches->labels);
        const bool folded = matches->weight == 0 && flame_->options.foldJdk;
        matched_->setText(folded ? "No match outside folded frames"
                                 : shareText(matches->weight, flame_->tree[CallTree::root].weight) +
                                       " matched");
    });
}

void FlamePage::markSelection() {
    const Subject& subject = workspace().subject();
    if (flame_) {
        graph_->markPath(subject && !subject.gone ? flame_->tree.endOf(subject.thread)
                                                  : std::nullopt);
    }
}

void FlamePage::selectCurrent() {
    detail_->setText(graph_->describe(graph_->current()));
    pickJob_.run([flame = flame_,
                  node = graph_->current()](const Work&) { return flame->selectionFor(node); },
                 [this](const std::shared_ptr<const Selection>& selection) {
                     workspace().select(*selection);
                 });
}

void FlamePage::showCurrentThreads() {
    const CallTree::Label& label = flame_->tree.labelOf(graph_->current());
    pickJob_.run(
        [flame = flame_, node = graph_->current()](const Work&) {
            return ThreadScope::idsOf(*flame->view.snapshot, flame->threadsIn(node));
        },
        [this, name = oneLine(label.name.substr(label.packageLength))](
            const std::shared_ptr<const std::vector<ThreadId>>& ids) {
            workspace().showThreads(name, *ids);
        });
}

} // namespace loomglass
