#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/basics.h"

#include <QPointer>
#include <QTimer>

class QProgressBar;

namespace loomglass {

/// Counts, the data's age and cost, what the source cannot show, and work that takes a while.
class StatusBar : public QFrame {
public:
    explicit StatusBar(Workspace& workspace);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Task {
        QPointer<Job> job;
        QString label;
        std::chrono::steady_clock::time_point start;
    };

    void present();
    QString ageOf(const Snapshot& snapshot) const;
    QString silenceAfter(const Snapshot& snapshot) const;
    void follow(Job* job, const QString& label);
    void presentTasks();

    Workspace& workspace_;
    QTimer clock_;
    /// Since when the window has been asking for refreshes.
    WallTime watchingSince_;
    ElidedLabel* facts_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    ElidedLabel* warnings_ = new ElidedLabel(TextStyle::Small, Tone::Warning);
    QPushButton* limits_;
    QString limitsText_;

    std::vector<Task> tasks_;
    QPointer<Job> shownJob_;
    QLabel* taskLabel_ = plainLabel({}, TextStyle::Small);
    QProgressBar* taskProgress_;
    QWidget* taskBox_;
    QMetaObject::Connection following_;
};

} // namespace loomglass
