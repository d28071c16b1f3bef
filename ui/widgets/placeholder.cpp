#include "ui/widgets/placeholder.h"

#include "models/items/text.h"

#include <QPainter>
#include <QPointer>
#include <QProgressBar>

namespace loomglass {

QProgressBar* progressBar(int width) {
    auto* bar = new QProgressBar;
    bar->setAccessibleName("Progress");
    bar->setTextVisible(false);
    bar->setFixedWidth(width);
    bar->setRange(0, 0);
    return bar;
}

void showShare(QProgressBar* bar, double share) {
    bar->setMaximum(share > 0 ? 100 : 0);
    bar->setValue(static_cast<int>(share * 100));
}

Placeholder::Placeholder()
    : progress_(progressBar(220)), button_(pushButton({}, [this] { Offer(offer_).accept(); })) {
    iconSpace_->setFixedHeight(64);
    title_->setAlignment(Qt::AlignCenter);
    detail_->setAlignment(Qt::AlignCenter);
    auto* column = vbox({nullptr, iconSpace_, title_, detail_});
    column->addSpacing(space::xs);
    column->addWidget(progress_, 0, Qt::AlignHCenter);
    column->addWidget(button_, 0, Qt::AlignHCenter);
    column->addStretch(1);
    QWidget* middle = framed(column);
    middle->setMaximumWidth(460);
    setLayout(hbox({middle}, 0, space::xl));
    showNotice(icon_, {}, {});
}

void Placeholder::showNotice(Icon icon, const QString& title, const QString& detail, Offer offer) {
    disconnect(following_);
    icon_ = icon;
    offer_ = std::move(offer);
    title_->setText(title);
    detail_->setText(detail);
    detail_->setVisible(!detail.isEmpty());
    button_->setText(literalCaption(offer_.text));
    button_->setVisible(offer_.accept != nullptr);
    progress_->hide();
    update();
}

void Placeholder::showProgress(const QString& title, Job* job) {
    const auto cancel = [job = QPointer(job)] {
        if (job) {
            job->cancel();
        }
    };
    showNotice(Icon::Clock, title, {}, job ? Offer{"Cancel", cancel} : Offer{});
    showShare(progress_, 0);
    progress_->show();
    if (job) {
        following_ =
            connect(job, &Job::progressed, this, [this](double s) { showShare(progress_, s); });
    }
}

void Placeholder::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QPointF centre = iconSpace_->mapTo(this, QPointF(iconSpace_->width() / 2.0, 28));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().colors().hover);
    painter.drawEllipse(centre, 28, 28);
    paintIcon(painter, {centre - QPointF(13, 13), QSizeF(26, 26)}, icon_, theme().colors().dimText);
}

} // namespace loomglass
