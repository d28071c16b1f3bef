#include "ui/widgets/banner.h"

#include <QPainter>

namespace loomglass {

Banner::Banner() {
    auto* row = hbox({}, space::m);
    row->addWidget(label_, 1);
    row->setContentsMargins(40, space::s, space::l, space::s);
    setLayout(row);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Banner::say(const QString& text, Tone tone) {
    if (text != label_->text() || tone != tone_) {
        tone_ = tone;
        label_->setText(text);
        setAccessibleName(text);
        update();
    }
    setVisible(!text.isEmpty());
}

QPushButton* Banner::addButton(const QString& text, std::function<void()> onClick) {
    QPushButton* button = pushButton(text, std::move(onClick), "link");
    layout()->addWidget(button);
    return button;
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QColor color = theme().color(tone_);
    painter.fillRect(rect(), tinted(color, 0.12F));
    const Icon icon = tone_ >= Tone::Warning ? Icon::Warning
                      : tone_ == Tone::Good  ? Icon::Check
                                             : Icon::Info;
    paintIcon(painter, QRect(space::l, 0, 16, height()), icon, color);
}

} // namespace loomglass
