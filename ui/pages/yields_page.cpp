#include "ui/pages/yields_page.h"

namespace loomglass {

struct YieldsPage::Analysis {
    Analysis(const View& view, bool narrowed, ThreadId thread, std::optional<TimeRange> range)
        : scene{Timeline(view.snapshot), thread}, range(range) {
        const Timeline& timeline = scene.timeline;
        if (thread != 0) {
            scene.threadLane = timeline.laneOf(thread);
        }
        if (!narrowed && !range) {
            sites = rankSites(yields());
            return;
        }
        const auto taken = timeline.samples(range ? range->from : yields().from,
                                            range ? range->to : yields().until);
        std::vector samples(taken.begin(), taken.end());
        if (narrowed) {
            auto& wanted = scene.wanted.emplace();
            for (const ThreadIndex index : view.threads) {
                wanted.push_back(view.snapshot->threads[index].id);
            }
            std::ranges::sort(wanted);
            std::erase_if(samples, [&](const YieldSample& sample) {
                return !std::ranges::binary_search(wanted, sample.thread);
            });
        }
        sites = rankSites(samples);
    }

    const Yields& yields() const { return *scene.timeline.snapshot().yields; }

    QString summary() const {
        if (!range) {
            const auto pinnedNow = scene.timeline.snapshot().stateCounts[int(ThreadState::Pinned)];
            return dotted(
                {countText(yields().yields(), "yield") + " in " + durationText(yields().recorded),
                 countText(perSecond(yields().yields(), yields().recorded)) + " a second",
                 countText(yields().pinnedMounts, "pinned mount") + " ended",
                 pinnedNow > 0 ? countText(pinnedNow) + " pinned now" : ""});
        }
        const RangeSums sums = scene.timeline.sum(range->from, range->to);
        return dotted({countText(sums.mounts, "mount") + " in the selected " +
                           durationText(range->to - range->from),
                       durationText(sums.busy) + " on carriers",
                       countText(sums.pins, "pinned mount")});
    }

    QString caption() const {
        const WallTime keptFrom = yields().log->samplesKeptFrom();
        const bool lacksSamples = keptFrom > (range          ? range->from
                                              : scene.wanted ? yields().from
                                                             : yields().until);
        return dotted(
            {sites.exact ? "Every yield's stack was taken"
                         : "Sites are estimated from sampled stacks",
             scene.wanted ? "only of live threads that fit the filter" : "",
             lacksSamples ? "samples from before " + clockText(keptFrom) + " are no longer kept"
                          : "",
             sites.queued.count == 0
                 ? "the delay from wake-up to mount is not known for these waits"
                 : QString("from wake-up to mount, where known: %1 on average, %2 at most")
                       .arg(durationText(sites.queued.mean()),
                            durationText(sites.queued.longest))});
    }

    TimelineScene scene;
    std::optional<TimeRange> range;
    SiteRanking sites;
};

YieldsPage::YieldsPage(Workspace& workspace) : Page(workspace) {
    QPushButton* clear =
        pushButton("Clear selection", [this] { timeline_->select(std::nullopt); }, "link");
    clear->hide();
    QPushButton* all = pushButton("All", [this] { timeline_->follow(std::nullopt); });
    QPushButton* latest =
        pushButton("Latest", [this] { timeline_->follow(std::chrono::seconds(10)); });
    setPlainTip(all, "Show all that is kept. (Home)");
    setPlainTip(latest, "Follow the last ten seconds.");
    QHBoxLayout* bar = hbox({summary_, dropped_, clear, all, latest}, space::s, space::m);
    bar->setStretch(0, 1);
    QLabel* hint = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    hint->setText(dotted({"Wheel zooms", "drag pans", "Shift-drag selects",
                          "a bar's height is the time mounted", "red marks a pin"}));

    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(framed(vbox({timeline_, framed(hbox({hint}, 0, space::s))}, 0)));
    halves->addWidget(framed(vbox({framed(hbox({caption_}, 0, space::s)), rule(), sites_}, 0)));
    sites_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    halves->setChildrenCollapsible(false);
    halves->setSizes({400, 600});
    QWidget* content = framed(vbox({framed(bar), halves}, 0));
    content->setFocusProxy(timeline_);
    setContent(content);

    connect(timeline_, &CarrierTimeline::threadPicked, &workspace, &Workspace::selectThread);
    connect(timeline_, &TimeChart::selectionChanged, this, [this, clear] {
        clear->setVisible(timeline_->selection().has_value());
        invalidate();
    });
    connect(&workspace, &Workspace::selectionChanged, this, &YieldsPage::invalidate);
}

void YieldsPage::showEvent(QShowEvent* event) {
    if (auto* port = workspace().session()->port<YieldsPort>()) {
        hold_ = port->hold();
    }
    Page::showEvent(event);
}

void YieldsPage::hideEvent(QHideEvent* /*event*/) {
    hold_.reset();
}

void YieldsPage::refresh() {
    const Snapshot& snapshot = *workspace().snapshot();
    if (!snapshot.yields) {
        if (workspace().connected() && snapshot.target.eventsRefusal.empty() &&
            !workspace().pastTime() && !workspace().frozen()) {
            showLoading("Switching events on…");
        } else {
            showUnavailable("No yields to show", toQString(whyNoYields(snapshot.target)));
        }
        return;
    }
    job().run([view = workspace().view(), narrowed = workspace().narrowed(),
               thread = workspace().selection().thread,
               range = timeline_->selection() ? timeline_->selection() : workspace().range()](
                  const Work&) { return Analysis(*view, narrowed, thread, range); },
              [this](const std::shared_ptr<const Analysis>& found) { present(found); });
}

void YieldsPage::present(const std::shared_ptr<const Analysis>& found) {
    const Yields& yields = found->yields();
    if (found->scene.timeline.lanes().empty()) {
        showEmpty(Icon::Yields, "No virtual thread has run",
                  yields.mounts == 0
                      ? "None was mounted in " + durationText(yields.recorded) + " of recording."
                      : "The mounts of this time have gone to make room for newer ones.");
        return;
    }
    summary_->setText(found->summary());
    dropped_->setText(yields.dropped > 0 ? countText(yields.dropped) + " dropped" : QString());
    caption_->setText(found->caption());
    sites_->setSites(SnapshotPtr(found, &found->scene.timeline.snapshot()), found->sites);
    timeline_->setScene({found, &found->scene});
    if (std::exchange(followedRange_, workspace().range()) != workspace().range()) {
        followedRange_ ? timeline_->showRange(*followedRange_)
                       : timeline_->follow(std::chrono::seconds(10));
    }
    showContent();
}

} // namespace loomglass
