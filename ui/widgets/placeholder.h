#pragma once

#include "models/items/job.h"
#include "ui/widgets/basics.h"

class QProgressBar;

namespace loomglass {

/// A button under a notice.
struct Offer {
    QString text;
    std::function<void()> accept;
};

/// Stands where there is nothing to show, and says why.
class Placeholder : public QWidget {
public:
    Placeholder();

    void showNotice(Icon icon, const QString& title, const QString& detail, Offer offer = {});
    /// With a job, it shows that job's progress and offers to cancel it.
    void showProgress(const QString& title, Job* job = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Icon icon_ = Icon::Info;
    QWidget* iconSpace_ = new QWidget;
    QLabel* title_ = paragraph({}, TextStyle::Heading);
    QLabel* detail_ = paragraph({}, TextStyle::Body, Tone::Neutral);
    QProgressBar* progress_;
    QPushButton* button_;
    Offer offer_;
    QMetaObject::Connection following_;
};

/// A thin bar that sweeps until `showShare` gives it a share from 0 to 1.
QProgressBar* progressBar(int width);
void showShare(QProgressBar* bar, double share);

} // namespace loomglass
