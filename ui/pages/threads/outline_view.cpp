#include "ui/pages/threads/outline_view.h"

#include "models/items/text.h"
#include "models/items/workspace.h"
#include "ui/pages/threads/outline_header.h"
#include "ui/theme/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace loomglass {

OutlineView::OutlineView(Workspace& workspace, std::vector<ThreadColumn> columns)
    : workspace_(workspace),
      header_(new OutlineHeader(std::move(columns), this)),
      currentKey_(rowKeyOf(workspace.selection())) {
    setAccessibleName("Thread list");
    setFrameShape(QFrame::NoFrame);
    setViewportMargins(0, space::row, 0, 0);
    viewport()->setMouseTracking(true);
    horizontalScrollBar()->setSingleStep(space::xl);
    connect(header_, &QHeaderView::sectionResized, this, &OutlineView::updateRanges);
    connect(header_, &QHeaderView::sectionMoved, this, &OutlineView::updateRanges);
    connect(&workspace, &Workspace::badgesChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&workspace, &Workspace::selectionChanged, this, &OutlineView::followSelection);
}

OutlineCells OutlineView::cells() const {
    return {workspace_, header_->columns(), *outline_};
}

int OutlineView::rowCount() const {
    return outline_ ? static_cast<int>(outline_->rows.size()) : 0;
}

int OutlineView::rowAt(QPoint position) const {
    const int row = verticalScrollBar()->value() + position.y() / space::row;
    return position.y() >= 0 && row < rowCount() ? row : -1;
}

QRect OutlineView::rowRect(int row) const {
    return {0, (row - verticalScrollBar()->value()) * space::row, viewport()->width(), space::row};
}

QString OutlineView::rowText(int row) const {
    QStringList texts;
    for (int place = 0; place < header_->count(); ++place) {
        if (const int column = header_->logicalIndex(place); !header_->isSectionHidden(column)) {
            texts << cells().text(outline_->rows[row], column);
        }
    }
    return texts.join(u'\t');
}

void OutlineView::setOutline(OutlinePtr outline, bool keepPlace) {
    const int top = keepPlace ? verticalScrollBar()->value() : 0;
    const int end = top == 0 ? 0 : std::min(rowCount(), top + verticalScrollBar()->pageStep());
    const bool sameData = outline_ && outline_->arrangement == outline->arrangement;
    std::vector<RowKey> keys{currentKey_};
    for (int row = top; row < end; ++row) {
        keys.push_back(outline_->rows[row].key());
    }
    outline_ = std::move(outline);
    const std::vector<int> positions = outline_->find(keys);
    current_ = positions.front();

    // Follow the rows on screen by their median, so one that has moved far drags nothing along.
    std::vector<int> tops;
    for (int i = 1; i < std::ssize(positions); ++i) {
        if (positions[i] >= 0) {
            tops.push_back(positions[i] - (i - 1));
        }
    }
    std::ranges::sort(tops);
    const bool follow = !sameData && tops.size() * 2 >= keys.size();
    updateRanges();
    verticalScrollBar()->setValue(follow ? tops[tops.size() / 2] : top);
}

void OutlineView::updateRanges() {
    const int page = std::max(1, viewport()->height() / space::row);
    verticalScrollBar()->setPageStep(page);
    verticalScrollBar()->setRange(0, std::max(0, rowCount() - page));
    horizontalScrollBar()->setPageStep(viewport()->width());
    horizontalScrollBar()->setRange(0, std::max(0, header_->length() - viewport()->width()));
    viewport()->update();
}

void OutlineView::followSelection() {
    const RowKey key = rowKeyOf(workspace_.selection());
    if (std::exchange(currentKey_, key) != key && outline_) {
        current_ = outline_->find({&key, 1}).front();
        viewport()->update();
    }
}

void OutlineView::moveTo(int row) {
    if (rowCount() == 0) {
        return;
    }
    current_ = std::clamp(row, 0, rowCount() - 1);
    const OutlineRow& target = outline_->rows[current_];
    QScrollBar* bar = verticalScrollBar();
    bar->setValue(std::clamp(bar->value(), current_ - bar->pageStep() + 1, current_));
    currentKey_ = target.key();
    if (outline_->isGroup(target)) {
        workspace_.selectGroup(groupKeyOf(outline_->threadOf(target)));
    } else if (!target.branch) {
        workspace_.selectThread(outline_->threadOf(target).id);
    } else {
        workspace_.selectThread(
            outline_->snapshot().containers[outline_->branchOf(target).container].owner);
        currentKey_ = target.key();
        current_ = static_cast<int>(&target - outline_->rows.data());
    }
    setAccessibleDescription(rowText(current_));
    viewport()->update();
}

void OutlineView::toggle(int row) {
    if (row >= 0 && outline_->rows[row].branch) {
        emit toggled(outline_->rows[row].id);
    }
}

void OutlineView::stepOut() {
    const OutlineRow& row = outline_->rows[current_];
    if (row.open) {
        toggle(current_);
    } else if (row.depth > 0) {
        const auto parent = std::find_if(std::make_reverse_iterator(&row),
                                         std::make_reverse_iterator(outline_->rows.data()),
                                         [&](const auto& each) { return each.depth < row.depth; });
        moveTo(static_cast<int>(&*parent - outline_->rows.data()));
    }
}

void OutlineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    const Colors& colors = theme().colors();
    const int top = verticalScrollBar()->value();
    for (int row = top; row < std::min(rowCount(), top + verticalScrollBar()->pageStep() + 1);
         ++row) {
        const QRect box = rowRect(row);
        if (row == current_) {
            painter.fillRect(box, colors.selection);
            painter.fillRect(0, box.top(), hasFocus() ? 2 : 0, box.height(), colors.accent);
        } else if (pointer_ && box.contains(*pointer_)) {
            painter.fillRect(box, colors.hover);
        }
        for (int column = 0; column < header_->count(); ++column) {
            const QRect cell(header_->sectionViewportPosition(column), box.top(),
                             header_->sectionSize(column), box.height());
            if (!header_->isSectionHidden(column) && cell.intersects(box)) {
                cells().paint(painter, cell, outline_->rows[row], column);
            }
        }
    }
}

void OutlineView::resizeEvent(QResizeEvent* /*event*/) {
    header_->setGeometry(0, 0, viewport()->width(), space::row);
    updateRanges();
}

void OutlineView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    header_->setOffset(horizontalScrollBar()->value());
    viewport()->update();
}

bool OutlineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const int row = rowAt(help->pos());
        const int column = header_->logicalIndexAt(help->pos().x());
        const QString tip =
            row < 0 || column < 0 ? "" : cells().tooltip(outline_->rows[row], column);
        QToolTip::showText(help->globalPos(), plainTip(tip), viewport(), rowRect(row));
        return true;
    }
    if (event->type() == QEvent::MouseMove || event->type() == QEvent::Leave) {
        const int before = pointer_ ? rowAt(*pointer_) : -1;
        pointer_ = event->type() == QEvent::Leave
                       ? std::nullopt
                       : std::optional(static_cast<QMouseEvent*>(event)->pos());
        if (before != (pointer_ ? rowAt(*pointer_) : -1)) {
            viewport()->update();
        }
    }
    return QAbstractScrollArea::viewportEvent(event);
}

bool OutlineView::isOnArrow(int row, QPoint position) const {
    const int arrow = header_->sectionViewportPosition(NameColumn) +
                      OutlineCells::indentOf(outline_->rows[row]) + space::s;
    return std::abs(position.x() - arrow) <= space::m;
}

void OutlineView::mousePressEvent(QMouseEvent* event) {
    if (const int row = rowAt(event->pos()); row >= 0) {
        moveTo(row);
        if (event->button() == Qt::LeftButton && isOnArrow(row, event->pos())) {
            toggle(row);
        }
    }
}

void OutlineView::mouseDoubleClickEvent(QMouseEvent* event) {
    toggle(rowAt(event->pos()));
}

void OutlineView::keyPressEvent(QKeyEvent* event) {
    const int page = verticalScrollBar()->pageStep();
    const int from = current_ >= 0 ? current_ : verticalScrollBar()->value() - 1;
    const std::map<int, int> moves{
        {Qt::Key_Up, from - 1},          {Qt::Key_Down, from + 1}, {Qt::Key_PageUp, from - page},
        {Qt::Key_PageDown, from + page}, {Qt::Key_Home, 0},        {Qt::Key_End, rowCount() - 1}};
    const int key = event->key();
    if (moves.contains(key)) {
        moveTo(moves.at(key));
    } else if (current_ >= 0 && event == QKeySequence::Copy) {
        emit copyRequested(current_);
    } else if (current_ >= 0 && key == Qt::Key_Left) {
        stepOut();
    } else if (current_ >= 0 && key == Qt::Key_Right) {
        outline_->rows[current_].open ? moveTo(current_ + 1) : toggle(current_);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
        toggle(current_);
    } else {
        event->ignore();
    }
}

void OutlineView::contextMenuEvent(QContextMenuEvent* event) {
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    if (const int row = byMouse ? rowAt(event->pos()) : current_; row >= 0) {
        emit menuRequested(row, byMouse ? event->globalPos()
                                        : viewport()->mapToGlobal(rowRect(row).center()));
    }
}

} // namespace loomglass
