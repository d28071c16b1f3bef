#include "models/items/workspace.h"

namespace loomglass {
namespace {

void keepOnly(View& view, std::vector<ThreadId> wanted) {
    std::ranges::sort(wanted);
    std::erase_if(view.threads, [&](ThreadIndex index) {
        return !std::ranges::binary_search(wanted, view.snapshot->threads[index].id);
    });
}

template <class Ask, class About>
std::vector<Badge> gatherBadges(const std::map<QString, BadgeSource>& sources, Ask ask,
                                const About& about) {
    std::vector<Badge> badges;
    for (const auto& [owner, source] : sources) {
        if (auto badge = source.*ask ? (source.*ask)(about) : std::nullopt) {
            badges.push_back(std::move(*badge));
        }
    }
    return badges;
}

} // namespace

Workspace::Workspace(SessionPtr session) : session_(std::move(session)) {
    connect(&viewJob_, &Job::finished, this, [this] {
        returnToShownQuery();
        if (viewStale_) {
            updateView();
        }
    });
    connect(&viewJob_, &Job::started, this, [this] {
        // To cancel the first view would leave nothing to show.
        if (view_) {
            emit trackedJobStarted(&viewJob_, "Reading threads");
        }
    });
    connect(&viewJob_, &Job::failed, this,
            [this](const QString& why) { announce(why, Tone::Critical); });
    session_->onChange([this] {
        if (!newsPending_.exchange(true)) {
            QMetaObject::invokeMethod(this, &Workspace::onSessionNews, Qt::QueuedConnection);
        }
    });
    takeNewest();
}

Workspace::~Workspace() {
    session_->onChange([] {});
    setVisible(false);
    discard(std::move(newest_));
    discard(std::move(session_));
}

bool Workspace::connected() const {
    return session_->port<CensusPort>() && session_->endReason().empty();
}

void Workspace::onSessionNews() {
    newsPending_ = false;
    if (!newest_ || (visible_ && !frozen_)) {
        takeNewest();
    } else {
        emit sessionChanged();
    }
}

void Workspace::takeNewest() {
    SnapshotPtr latest = session_->latest();
    moments_ = session_->moments();
    if (latest != newest_) {
        discard(std::exchange(newest_, std::move(latest)));
        // Data that comes faster than it is filtered must not cancel every run.
        viewStale_ = !pastTime_;
        if (viewStale_ && !viewJob_.busy()) {
            updateView();
        }
    }
    emit sessionChanged();
}

void Workspace::updateWatching() {
    if (auto* census = session_->port<CensusPort>()) {
        census->setWatching(visible_ && !frozen_);
    }
    if (visible_ && !frozen_) {
        takeNewest();
    }
}

void Workspace::setVisible(bool visible) {
    if (std::exchange(visible_, visible) != visible) {
        updateWatching();
    }
}

void Workspace::setFrozen(bool frozen) {
    if (std::exchange(frozen_, frozen) != frozen) {
        updateWatching();
        emit timeChanged();
    }
}

void Workspace::lookBack(std::optional<WallTime> time) {
    if (pastTime_ != time || range_) {
        pastTime_ = time;
        range_.reset();
        updateView();
        emit timeChanged();
    }
}

void Workspace::pickRange(TimeRange range) {
    range_ = range;
    pastTime_ = range.to;
    updateView();
    emit timeChanged();
}

void Workspace::goLive() {
    lookBack(std::nullopt);
    setFrozen(false);
}

void Workspace::showNewest() {
    lookBack(std::nullopt);
    takeNewest();
}

void Workspace::setFilterText(const QString& text) {
    if (std::exchange(filterText_, text) == text) {
        return;
    }
    try {
        const Filter filter(text.toStdString());
        filterError_.clear();
        if (std::exchange(filter_, filter) != filter) {
            updateView();
        }
    } catch (const std::invalid_argument& error) {
        filterError_ = QString::fromUtf8(error.what());
    }
    emit filterChanged();
}

void Workspace::showThreads(const QString& label, std::vector<ThreadId> threads) {
    setFilterText({});
    threadSetLabel_ = label.isEmpty() ? "Chosen threads" : label;
    threadSet_ = std::make_shared<const std::vector<ThreadId>>(std::move(threads));
    updateView();
    emit filterChanged();
    showPage("Threads");
}

void Workspace::clearThreadSet() {
    if (threadSet_) {
        threadSetLabel_.clear();
        threadSet_.reset();
        updateView();
        emit filterChanged();
    }
}

void Workspace::updateView() {
    viewStale_ = false;
    if (!newest_) {
        return;
    }
    viewJob_.run(
        [session = session_, newest = newest_, past = pastTime_, filter = filter_,
         threadSet = threadSet_](const Work& work) {
            View view{past ? session->at(*past, work) : newest};
            view.threads = filter.select(*view.snapshot);
            if (threadSet) {
                keepOnly(view, *threadSet);
            }
            return view;
        },
        [this](ViewPtr view) {
            view_ = std::move(view);
            // Text that makes no sense is not the filter's, but the last that did still is.
            const QString text = filterError_.isEmpty() ? filterText_ : shownQuery_.filterText;
            shownQuery_ = {text, filter_, threadSetLabel_, threadSet_, pastTime_, range_};
            updateSubject();
            emit viewChanged();
        });
}

/// A view that was cancelled, or failed, leaves the last one on show, which the filter and the time
/// must describe.
void Workspace::returnToShownQuery() {
    const Query shown = shownQuery_;
    if (filter_ != shown.filter || threadSet_ != shown.threadSet) {
        std::tie(filterText_, filter_, threadSetLabel_, threadSet_) =
            std::tie(shown.filterText, shown.filter, shown.threadSetLabel, shown.threadSet);
        filterError_.clear();
        emit filterChanged();
    }
    if (pastTime_ != shown.pastTime || range_ != shown.range) {
        std::tie(pastTime_, range_) = std::tie(shown.pastTime, shown.range);
        emit timeChanged();
    }
}

void Workspace::select(const Selection& selection) {
    if (std::exchange(selection_, selection) != selection) {
        updateSubject();
        emit selectionChanged();
    }
}

void Workspace::selectFrame(std::optional<std::uint32_t> depth) {
    if (std::exchange(selection_.frame, depth) != depth) {
        emit selectionChanged();
    }
}

void Workspace::updateSubject() {
    if (!view_ || (selection_.empty() && !*subject_ && !subjectJob_.busy())) {
        return;
    }
    const Selection wanted{selection_.group, selection_.thread};
    subjectJob_.run(
        [view = view_, wanted,
         last = wanted == subjectSelection_ ? *subject_ : Subject{}](const Work&) mutable {
            const Subject found = lookUp(*view, wanted);
            last.gone = true;
            return found || !last ? found : last;
        },
        [this, wanted](std::shared_ptr<const Subject> subject) {
            // A position in one stack means nothing in another.
            const bool moved = std::exchange(subjectSelection_, wanted) == wanted &&
                               subject->thread.stack != subject_->thread.stack;
            subject_ = std::move(subject);
            if (moved) {
                selectFrame(std::nullopt);
            }
            emit subjectChanged();
        });
}

void Workspace::setBadges(const QString& owner, BadgeSource source) {
    badges_[owner] = std::move(source);
    emit badgesChanged();
}

std::vector<Badge> Workspace::badgesOf(const Thread& thread) const {
    return gatherBadges(badges_, &BadgeSource::ofThread, thread);
}

std::vector<Badge> Workspace::badgesOf(GroupKey group) const {
    return gatherBadges(badges_, &BadgeSource::ofGroup, group);
}

void Workspace::track(Job& job, const QString& label) {
    connect(&job, &Job::started, this,
            [this, &job, label] { emit trackedJobStarted(&job, label); });
    connect(&job, &Job::failed, this,
            [this](const QString& message) { announce(message, Tone::Critical); });
}

} // namespace loomglass
