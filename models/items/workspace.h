#pragma once

#include "models/analysis/filter.h"
#include "models/items/badge.h"
#include "models/items/job.h"
#include "models/items/selection.h"
#include "models/ports/session.h"

#include <map>

namespace loomglass {

struct TimeRange {
    WallTime from;
    WallTime to;

    bool operator==(const TimeRange&) const = default;
};

/// What all parts of the window share while one session is open. It belongs to the GUI thread, and
/// outlives the widgets that were made for it.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(SessionPtr session);
    ~Workspace() override;

    /// Capture it by value in a job.
    const SessionPtr& session() const { return session_; }
    /// There is a JVM that still answers.
    bool connected() const;

    /// Null until there is data. It trails the filter and the time by one job.
    const ViewPtr& view() const { return view_; }
    SnapshotPtr snapshot() const { return view_ ? view_->snapshot : nullptr; }
    const std::vector<Moment>& moments() const { return moments_; }

    // Time

    bool frozen() const { return frozen_; }
    void setFrozen(bool frozen);
    /// The moment that the user looks back to; none while the newest snapshot is on show.
    std::optional<WallTime> pastTime() const { return pastTime_; }
    void lookBack(std::optional<WallTime> time);
    /// For pages that sum over time. Picking a range also looks back to its end.
    std::optional<TimeRange> range() const { return range_; }
    void pickRange(TimeRange range);
    /// Unfreezes, and stops looking back.
    void goLive();
    /// Shows a snapshot that the user has asked for, even while frozen.
    void showNewest();
    /// A window that nobody can see asks for no refresh.
    void setVisible(bool visible);

    // Which threads

    const QString& filterText() const { return filterText_; }
    /// The last one that made sense.
    const Filter& filter() const { return filter_; }
    /// Why `filterText` makes no sense; empty if it does.
    const QString& filterError() const { return filterError_; }
    void setFilterText(const QString& text);
    void addFilterTerm(const QString& term) {
        setFilterText((filterText_ + u' ' + term).trimmed());
    }
    /// Clears the filter, narrows every page to these threads under a chip that the user can
    /// remove, and goes to the Threads page.
    void showThreads(const QString& label, std::vector<ThreadId> threads);
    /// The chip's label; empty if there is none.
    const QString& threadSetLabel() const { return threadSetLabel_; }
    void clearThreadSet();
    /// A filter or a set of threads is in force.
    bool narrowed() const { return !filter_.empty() || threadSet_; }

    // Selection

    const Selection& selection() const { return selection_; }
    /// It trails the selection and the view by one job.
    const Subject& subject() const { return *subject_; }
    bool subjectIsCurrent() const {
        return subjectSelection_ == Selection{selection_.group, selection_.thread};
    }
    void select(const Selection& selection);
    void selectThread(ThreadId thread) { select({.thread = thread}); }
    void selectGroup(GroupKey group) { select({.group = group}); }
    void selectFrame(std::optional<std::uint32_t> depth);

    // Services

    /// By its name in the sidebar.
    void showPage(const QString& name) { emit pageRequested(name); }
    /// Replaces what `owner` supplied before.
    void setBadges(const QString& owner, BadgeSource source);
    std::vector<Badge> badgesOf(const Thread& thread) const;
    std::vector<Badge> badgesOf(GroupKey group) const;
    /// Call once. Whenever `job` runs, the status bar shows it with a way to cancel; its failures
    /// are announced.
    void track(Job& job, const QString& label);
    /// Shows a sentence above the page until the user dismisses it.
    void announce(const QString& text, Tone tone = Tone::Neutral) { emit announced(text, tone); }

signals:
    void viewChanged();
    /// The session has news: an end reason, warnings or, unless frozen, moments.
    void sessionChanged();
    /// `frozen`, `pastTime` or `range`.
    void timeChanged();
    /// The filter's text or error, or the set of threads. `viewChanged` follows.
    void filterChanged();
    void selectionChanged();
    void subjectChanged();
    void badgesChanged();
    void pageRequested(const QString& name);
    void trackedJobStarted(loomglass::Job* job, const QString& label);
    void announced(const QString& text, loomglass::Tone tone);

private:
    /// What a view is made from, besides the data.
    struct Query {
        QString filterText;
        Filter filter;
        QString threadSetLabel;
        std::shared_ptr<const std::vector<ThreadId>> threadSet;
        std::optional<WallTime> pastTime;
        std::optional<TimeRange> range;
    };

    void onSessionNews();
    void takeNewest();
    void updateWatching();
    void updateView();
    void returnToShownQuery();
    void updateSubject();

    SessionPtr session_;
    std::atomic<bool> newsPending_ = false;
    SnapshotPtr newest_;
    std::vector<Moment> moments_;
    ViewPtr view_;
    Query shownQuery_;
    bool viewStale_ = false;

    bool frozen_ = false;
    bool visible_ = false;
    std::optional<WallTime> pastTime_;
    std::optional<TimeRange> range_;

    QString filterText_;
    QString filterError_;
    Filter filter_;
    QString threadSetLabel_;
    std::shared_ptr<const std::vector<ThreadId>> threadSet_;

    Selection selection_;
    std::shared_ptr<const Subject> subject_ = std::make_shared<Subject>();
    /// What `subject_` was looked up for.
    Selection subjectSelection_;
    std::map<QString, BadgeSource> badges_;

    Job viewJob_;
    Job subjectJob_;
};

} // namespace loomglass
