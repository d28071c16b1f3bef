#include "ui/widgets/basics.h"

#include "models/items/text.h"
#include "ui/widgets/painting.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>

namespace loomglass {
namespace {

template <class Box>
Box* filledBox(std::initializer_list<QWidget*> widgets, int spacing, int margin) {
    auto* box = new Box;
    box->setSpacing(spacing);
    box->setContentsMargins(margin, margin, margin, margin);
    for (QWidget* widget : widgets) {
        widget ? box->addWidget(widget) : box->addStretch(1);
    }
    return box;
}

void dressLabel(QLabel* label, TextStyle style, std::optional<Tone> tone) {
    label->setTextFormat(Qt::PlainText);
    label->setFont(theme().font(style));
    if (tone) {
        setTone(label, *tone);
    }
}

} // namespace

void setLook(QWidget* widget, const char* look) {
    if (widget->property("look").toString() == look) {
        return;
    }
    widget->setProperty("look", look);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

void setTone(QLabel* label, Tone tone) {
    static constexpr std::array looks{"dim", "accent", "good", "warning", "critical"};
    setLook(label, looks[static_cast<std::size_t>(tone)]);
}

void setPlainTip(QWidget* widget, const QString& text) {
    widget->setToolTip(plainTip(text));
    widget->setAccessibleDescription(text);
}

void copyToClipboard(const QString& text) {
    QGuiApplication::clipboard()->setText(text);
}

QLabel* plainLabel(const QString& text, TextStyle style, std::optional<Tone> tone) {
    auto* label = new QLabel;
    dressLabel(label, style, tone);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setText(text);
    return label;
}

QLabel* paragraph(const QString& text, TextStyle style, std::optional<Tone> tone) {
    QLabel* label = plainLabel(text, style, tone);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QLabel* sectionHeader(const QString& title, const QString& explanation) {
    QLabel* label = plainLabel(title, TextStyle::Caption, Tone::Neutral);
    QFont font = label->font();
    font.setCapitalization(QFont::AllUppercase);
    font.setLetterSpacing(QFont::AbsoluteSpacing, 0.6);
    label->setFont(font);
    setPlainTip(label, explanation);
    return label;
}

QPushButton* pushButton(const QString& text, std::function<void()> onClick, const char* look) {
    auto* button = new QPushButton(literalCaption(text));
    setLook(button, look);
    button->setCursor(Qt::PointingHandCursor);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QPushButton::clicked, button, std::move(onClick));
    return button;
}

QWidget* rule(Qt::Orientation orientation) {
    auto* line = new QFrame;
    setLook(line, "rule");
    orientation == Qt::Horizontal ? line->setFixedHeight(1) : line->setFixedWidth(1);
    return line;
}

QFrame* card() {
    return framed(vbox({}, space::s, space::l), "card");
}

QVBoxLayout* vbox(std::initializer_list<QWidget*> widgets, int spacing, int margin) {
    return filledBox<QVBoxLayout>(widgets, spacing, margin);
}

QHBoxLayout* hbox(std::initializer_list<QWidget*> widgets, int spacing, int margin) {
    return filledBox<QHBoxLayout>(widgets, spacing, margin);
}

QFrame* framed(QLayout* layout, const char* look) {
    auto* frame = new QFrame;
    setLook(frame, look);
    frame->setLayout(layout);
    return frame;
}

QWidget* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

void clearLayout(QLayout* layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        } else if (item->layout()) {
            clearLayout(item->layout());
        }
    }
}

ElidedLabel::ElidedLabel(TextStyle style, std::optional<Tone> tone) {
    dressLabel(this, style, tone);
    auto* copy = new QAction("Copy", this);
    connect(copy, &QAction::triggered, this, [this] { copyToClipboard(text()); });
    addAction(copy);
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {0, QLabel::minimumSizeHint().height()};
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawText(rect(), int(alignment()) | Qt::TextSingleLine,
                     fontMetrics().elidedText(text(), Qt::ElideRight, width() + 1));
}

StateChip::StateChip(ThreadState state) {
    setState(state);
}

void StateChip::setState(ThreadState state, std::vector<Badge> badges) {
    state_ = state;
    badges_ = std::move(badges);
    int width = stateWidth(state);
    QString tip = meaningOf(state);
    for (const Badge& badge : badges_) {
        width += badgeWidth(badge) + space::s;
        tip += u'\n' + badge.tooltip;
    }
    setFixedSize(width, 20);
    setAccessibleName(toQString(nameOf(state)));
    setPlainTip(this, tip);
    update();
}

void StateChip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    QRect area = rect();
    paintState(painter, area, state_);
    for (const Badge& badge : badges_) {
        paintBadge(painter, area, badge);
    }
}

} // namespace loomglass
