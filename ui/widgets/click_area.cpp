#include "ui/widgets/click_area.h"

#include <QKeyEvent>
#include <QPainter>

namespace loomglass {

ClickArea::ClickArea(QLayout* face, std::function<void()> onClick) : onClick_(std::move(onClick)) {
    setLayout(face);
    setAttribute(Qt::WA_Hover);
    setClickable(true);
    for (QLabel* label : findChildren<QLabel*>()) {
        label->setTextInteractionFlags(Qt::NoTextInteraction);
        label->setAttribute(Qt::WA_TransparentForMouseEvents);
    }
}

void ClickArea::setClickable(bool clickable) {
    clickable_ = clickable;
    setCursor(clickable ? Qt::PointingHandCursor : Qt::ArrowCursor);
    setFocusPolicy(clickable ? Qt::TabFocus : Qt::NoFocus);
}

void ClickArea::paintEvent(QPaintEvent* /*event*/) {
    if (!clickable_ || !(underMouse() || hasFocus())) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(theme().colors().accent) : Qt::NoPen);
    painter.setBrush(theme().colors().hover);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), space::radius,
                            space::radius);
}

void ClickArea::mousePressEvent(QMouseEvent* event) {
    if (clickable_ && event->button() == Qt::LeftButton) {
        onClick_();
    }
}

void ClickArea::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
        onClick_();
    } else {
        QFrame::keyPressEvent(event);
    }
}

} // namespace loomglass
