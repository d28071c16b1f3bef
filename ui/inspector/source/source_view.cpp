#include "ui/inspector/source/source_view.h"

#include "ui/inspector/source/java_highlighter.h"
#include "ui/theme/theme.h"

#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

namespace loomglass {
namespace {

constexpr int sourceLinesShown = 13;

} // namespace

SourceView::SourceView() {
    setAccessibleName("Source text");
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setLineWrapMode(NoWrap);
    setFont(theme().font(TextStyle::Code));
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(u' '));
    setFixedHeight((sourceLinesShown + 2) * fontMetrics().lineSpacing());
    new JavaHighlighter(document());
    margin_->setAccessibleName("Source margin");
    margin_->setCursor(Qt::PointingHandCursor);
    margin_->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, margin_, qOverload<>(&QWidget::update));
}

void SourceView::setSource(const QString& text) {
    // Qt would break lines at these, and the compiler does not.
    setPlainText(
        QString(text).replace(QChar::ParagraphSeparator, u' ').replace(QChar::LineSeparator, u' '));
    marked_ = 0;
    margin_->setFixedWidth(space::l + space::xs +
                           fontMetrics().horizontalAdvance(QString::number(blockCount())));
    setViewportMargins(margin_->width(), 0, 0, 0);
}

void SourceView::markLine(int line) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (std::exchange(marked_, line) != line && block.isValid()) {
        setTextCursor(QTextCursor(block));
        verticalScrollBar()->setValue(line - 1 - sourceLinesShown / 2);
    }
    viewport()->update();
}

void SourceView::setBreakpoints(std::map<int, bool> lines) {
    breakpoints_ = std::move(lines);
    margin_->update();
}

int SourceView::lineAt(int y) const {
    return cursorForPosition({0, y}).blockNumber() + 1;
}

QRectF SourceView::rectOf(const QTextBlock& block) const {
    return blockBoundingGeometry(block).translated(contentOffset());
}

bool SourceView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == margin_ && event->type() == QEvent::Paint) {
        paintMargin();
        return true;
    }
    if (watched == margin_ && event->type() == QEvent::MouseButtonPress) {
        if (const auto* press = static_cast<QMouseEvent*>(event);
            press->button() == Qt::LeftButton) {
            emit breakpointToggled(lineAt(press->pos().y()));
            return true;
        }
    }
    if (watched == margin_ && event->type() == QEvent::ContextMenu) {
        contextMenuEvent(static_cast<QContextMenuEvent*>(event));
        return true;
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void SourceView::paintMargin() {
    constexpr double radius = 4;
    const Colors& colors = theme().colors();
    QPainter painter(margin_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock();
         block.isValid() && rectOf(block).top() < margin_->height(); block = block.next()) {
        const int line = block.blockNumber() + 1;
        const QRectF row(0, rectOf(block).top(), margin_->width() - space::xs,
                         fontMetrics().lineSpacing());
        painter.setPen(line == marked_ ? colors.accent : colors.dimText);
        painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, QString::number(line));
        if (const auto breakpoint = breakpoints_.find(line); breakpoint != breakpoints_.end()) {
            painter.setPen(colors.critical);
            painter.setBrush(breakpoint->second ? QBrush(colors.critical) : QBrush());
            painter.drawEllipse(QPointF(radius + 2, row.center().y()), radius, radius);
        }
    }
}

void SourceView::paintEvent(QPaintEvent* event) {
    if (const QTextBlock block = document()->findBlockByNumber(marked_ - 1); block.isValid()) {
        QPainter(viewport())
            .fillRect(
                QRectF(0, rectOf(block).top(), viewport()->width(), fontMetrics().lineSpacing()),
                tinted(theme().colors().accent));
    }
    QPlainTextEdit::paintEvent(event);
}

void SourceView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    const QRect text = viewport()->geometry();
    margin_->setGeometry(text.left() - margin_->width(), text.top(), margin_->width(),
                         text.height());
}

void SourceView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_F9) {
        emit breakpointToggled(textCursor().blockNumber() + 1);
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void SourceView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    emit menuOpening(menu, event->reason() == QContextMenuEvent::Mouse
                               ? lineAt(event->pos().y())
                               : textCursor().blockNumber() + 1);
    menu->popup(event->globalPos());
}

} // namespace loomglass
