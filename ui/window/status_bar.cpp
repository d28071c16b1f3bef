#include "ui/window/status_bar.h"

#include "models/items/text.h"
#include "ui/widgets/placeholder.h"

#include <QProgressBar>

namespace loomglass {
namespace {

/// Quicker work would only flicker.
constexpr std::chrono::milliseconds noticeableWait(400);

QStringList sentencesOf(const std::vector<std::string>& sentences) {
    QStringList list;
    std::ranges::transform(sentences, std::back_inserter(list), toQString);
    return list;
}

} // namespace

StatusBar::StatusBar(Workspace& workspace)
    : workspace_(workspace),
      limits_(pushButton(
          {}, [this] { workspace_.announce(limitsText_); }, "link")),
      taskProgress_(progressBar(80)) {
    QPushButton* cancel = pushButton("Cancel", [this] { shownJob_->cancel(); }, "link");
    taskBox_ = framed(hbox({taskLabel_, taskProgress_, cancel}));
    cancel->setFont(theme().font(TextStyle::Small));
    limits_->setFont(theme().font(TextStyle::Small));
    facts_->setAccessibleName("Status");
    warnings_->setAccessibleName("Warnings");
    warnings_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = hbox({facts_}, space::l);
    row->addWidget(warnings_, 1);
    row->addWidget(taskBox_);
    row->addWidget(limits_);
    row->setContentsMargins(space::l, 0, space::l, 0);
    setLayout(row);
    setFixedHeight(space::row);
    setLook(this, "chrome");
    taskBox_->hide();

    clock_.setInterval(500);
    connect(&clock_, &QTimer::timeout, this, &StatusBar::present);
    connect(&workspace, &Workspace::viewChanged, this, &StatusBar::present);
    connect(&workspace, &Workspace::timeChanged, this, &StatusBar::present);
    connect(&workspace, &Workspace::sessionChanged, this, &StatusBar::present);
    connect(&workspace, &Workspace::trackedJobStarted, this, &StatusBar::follow);
}

void StatusBar::showEvent(QShowEvent* /*event*/) {
    present();
}

void StatusBar::hideEvent(QHideEvent* /*event*/) {
    clock_.stop();
}

QString StatusBar::ageOf(const Snapshot& snapshot) const {
    if (workspace_.frozen()) {
        return "frozen at " + clockText(snapshot.time);
    }
    if (!clock_.isActive()) {
        return snapshot.time == WallTime() ? QString() : "taken at " + clockText(snapshot.time);
    }
    const Duration age = std::max(Duration(), std::chrono::system_clock::now() - snapshot.time);
    const double seconds = std::chrono::duration<double>(age).count();
    return "refreshed " +
           (seconds < 10 ? QString::number(seconds, 'f', 1) + " s" : durationText(age)) + " ago";
}

QString StatusBar::silenceAfter(const Snapshot& snapshot) const {
    const Duration silence =
        std::chrono::system_clock::now() - std::max(snapshot.time, watchingSince_);
    // The agent rests between censuses in proportion to their cost.
    const Duration usual = std::chrono::seconds(4) + 20 * snapshot.census.wallTime;
    return clock_.isActive() && silence > usual
               ? "The JVM does not answer. It may be stopped, or in a long pause."
               : QString();
}

void StatusBar::present() {
    const bool live = workspace_.connected() && !workspace_.frozen() && !workspace_.pastTime();
    if (!live || !isVisible() || window()->isMinimized()) {
        clock_.stop();
    } else if (!clock_.isActive()) {
        watchingSince_ = std::chrono::system_clock::now();
        clock_.start();
    }

    QStringList warnings = sentencesOf(workspace_.session()->warnings());
    QStringList limits;
    QStringList facts;
    if (const SnapshotPtr snapshot = workspace_.snapshot()) {
        const CensusInfo& census = snapshot->census;
        facts << countText(snapshot->count(ThreadKind::Virtual)) + " virtual"
              << countText(snapshot->count(ThreadKind::Carrier), "carrier")
              << countText(snapshot->count(ThreadKind::Platform)) + " platform" << ageOf(*snapshot);
        if (live) {
            const int percent = qRound(census.cpuShare * 100);
            facts << "agent uses " + (percent < 1 ? "under 1" : QString::number(percent)) +
                         "% of a core";
        }
        warnings.prepend(silenceAfter(*snapshot));
        if (!census.slowReason.empty()) {
            warnings << "Stacks are read the slow way: " + toQString(census.slowReason);
        }
        limits = sentencesOf(snapshot->target.limits);
    }
    if (!workspace_.session()->endReason().empty()) {
        facts << "disconnected";
    }
    facts_->setText(dotted(facts));
    warnings_->setText(dotted(warnings));
    setPlainTip(facts_, meaningOf(ThreadKind::Carrier) + u' ' + meaningOf(ThreadKind::Platform) +
                            " The agent is the part of Loomglass inside the JVM.");
    setPlainTip(warnings_, warnings.join(u'\n').trimmed());
    limitsText_ = limits.join(u'\n');
    limits_->setText(countText(limits.size(), "limit") + " of this source");
    limits_->setVisible(!limits.isEmpty());
    setPlainTip(limits_, limitsText_);
}

void StatusBar::follow(Job* job, const QString& label) {
    std::erase_if(tasks_, [&](const Task& task) { return task.job == job; });
    tasks_.push_back({job, label, std::chrono::steady_clock::now()});
    connect(job, &Job::finished, this, &StatusBar::presentTasks, Qt::UniqueConnection);
    connect(job, &Job::destroyed, this, &StatusBar::presentTasks, Qt::UniqueConnection);
    QTimer::singleShot(noticeableWait, Qt::PreciseTimer, this, &StatusBar::presentTasks);
}

void StatusBar::presentTasks() {
    std::erase_if(tasks_, [](const Task& task) { return !task.job || !task.job->busy(); });
    const bool due = !tasks_.empty() &&
                     std::chrono::steady_clock::now() - tasks_.front().start >= noticeableWait;
    Job* job = due ? tasks_.front().job.data() : nullptr;
    taskBox_->setVisible(due);
    if (std::exchange(shownJob_, job) != job && job) {
        taskLabel_->setText(tasks_.front().label + u'…');
        showShare(taskProgress_, 0);
        disconnect(following_);
        following_ =
            connect(job, &Job::progressed, this, [this](double s) { showShare(taskProgress_, s); });
    }
}

} // namespace loomglass
