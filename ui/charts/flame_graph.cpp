#include "ui/charts/flame_graph.h"

#include "models/items/text.h"
#include "ui/widgets/basics.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace loomglass {
namespace {

constexpr int flameRow = 24;
constexpr int flameMargin = space::m;
constexpr double narrowestFlameBox = 1.5;

/// A class keeps its hue, which is far from the amber of a match.
QColor flameHue(std::string_view method) {
    constexpr std::array<QRgb, 6> hues{0x5b6cf0, 0x2f9be0, 0x1fb0a6, 0x9465e8, 0xd060c0, 0x46b06a};
    return hues[std::hash<std::string_view>()(method.substr(0, method.rfind('.'))) % hues.size()];
}

} // namespace

QString shareText(std::int64_t part, std::int64_t whole) {
    const double percent = 100.0 * static_cast<double>(part) / std::max<double>(whole, 1);
    if (part > 0 && part < whole && (percent < 0.1 || percent > 99.9)) {
        return percent < 0.1 ? "under 0.1%" : "over 99.9%";
    }
    return QString::number(percent, 'f', 1) + u'%';
}

FlameGraph::FlameGraph() {
    setAccessibleName("Flame graph");
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    verticalScrollBar()->setSingleStep(flameRow);
}

void FlameGraph::setTree(std::shared_ptr<const CallTree> tree, WeightText weightText) {
    if (tree_) {
        zoom_ = tree->follow(*tree_, zoom_);
        current_ = tree->follow(*tree_, current_);
    }
    tree_ = std::move(tree);
    weightText_ = std::move(weightText);
    matches_.clear();
    markedPath_.clear();
    zoomTo(zoom_);
}

void FlameGraph::setMatches(std::vector<bool> labels) {
    matches_ = std::move(labels);
    viewport()->update();
}

void FlameGraph::markPath(std::optional<NodeId> end) {
    markedPath_.assign(end ? (*tree_)[*end].depth + 1 : 0, CallTree::root);
    for (NodeId id = end.value_or(CallTree::root); id != CallTree::root; id = (*tree_)[id].parent) {
        markedPath_[(*tree_)[id].depth] = id;
    }
    viewport()->update();
}

void FlameGraph::zoomTo(NodeId node) {
    zoom_ = node;
    layOut();
    emit zoomed();
}

QString FlameGraph::describe(NodeId node) const {
    const std::int64_t weight = (*tree_)[node].weight;
    return dotted({oneLine(tree_->labelOf(node).name), weightText_(weight),
                   shareText(weight, (*tree_)[CallTree::root].weight)});
}

void FlameGraph::layOut() {
    if (!tree_) {
        return;
    }
    boxes_ = layOutFlame(*tree_, zoom_, viewport()->width() - 2 * flameMargin, narrowestFlameBox);
    const int rows = boxes_.empty() ? 0 : static_cast<int>((*tree_)[boxes_.back().node].depth) + 1;
    verticalScrollBar()->setPageStep(viewport()->height());
    verticalScrollBar()->setMaximum(
        std::max(0, rows * flameRow + flameMargin - viewport()->height()));
    viewport()->update();
}

QRectF FlameGraph::rectOf(const FlameBox& box) const {
    const double top = static_cast<double>((*tree_)[box.node].depth) * flameRow;
    return {box.left + flameMargin, top - verticalScrollBar()->value(), box.width, flameRow};
}

QRectF FlameGraph::boxOf(NodeId node) const {
    const auto box = std::ranges::find(boxes_, node, &FlameBox::node);
    return box == boxes_.end() ? QRectF() : rectOf(*box);
}

std::optional<FlameGraph::NodeId> FlameGraph::nodeAt(QPointF point) const {
    const auto box = std::ranges::find_if(
        boxes_, [&](const FlameBox& each) { return rectOf(each).contains(point); });
    return box == boxes_.end() ? std::nullopt : std::optional(box->node);
}

void FlameGraph::paintBox(QPainter& painter, const FlameBox& box, bool marked) const {
    const Colors& colors = theme().colors();
    const CallTree::Label& label = tree_->labelOf(box.node);
    const bool matched = !matches_.empty() && matches_[(*tree_)[box.node].label];
    const bool faded =
        matches_.empty() ? (*tree_)[box.node].depth < (*tree_)[zoom_].depth : !matched;
    const bool plain = label.jdk || box.node == CallTree::root;
    const QRectF rect = rectOf(box).adjusted(0, 0, -1, -1);
    painter.fillRect(rect, matched ? tinted(colors.warning, 0.45F)
                                   : tinted(plain ? colors.dimText : flameHue(label.name),
                                            (plain ? 0.2F : 0.42F) * (faded ? 0.45F : 1)));
    if (box.node == current_ && (hasFocus() || current_ != CallTree::root)) {
        painter.setPen(QPen(colors.text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(rect.adjusted(1, 1, -1, -1));
    } else if (marked) {
        painter.setPen(colors.accent);
        painter.drawRect(rect.adjusted(0, 0, -1, -1));
    }
    if (box.width > 30) {
        const QRectF area = rect.adjusted(space::xs + 1, 0, -space::xs, 0);
        painter.setPen(faded ? colors.dimText : colors.text);
        painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                         painter.fontMetrics().elidedText(
                             oneLine(std::string_view(label.name).substr(label.packageLength)),
                             Qt::ElideRight, static_cast<int>(area.width())));
    }
}

void FlameGraph::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    painter.fillRect(event->rect(), theme().colors().surface);
    painter.setFont(theme().font(TextStyle::Code));
    for (const FlameBox& box : boxes_) {
        if (rectOf(box).intersects(event->rect())) {
            const std::uint32_t depth = (*tree_)[box.node].depth;
            paintBox(painter, box, depth < markedPath_.size() && markedPath_[depth] == box.node);
        }
    }
}

void FlameGraph::resizeEvent(QResizeEvent* /*event*/) {
    layOut();
}

void FlameGraph::pick(NodeId node) {
    current_ = node;
    const QRect box = boxOf(node).toRect();
    QScrollBar* bar = verticalScrollBar();
    bar->setValue(bar->value() + std::min(0, box.top()) +
                  std::max(0, box.bottom() - viewport()->height()));
    setAccessibleDescription(describe(node));
    viewport()->update();
    emit picked();
}

void FlameGraph::mousePressEvent(QMouseEvent* event) {
    if (const auto node = nodeAt(event->position())) {
        pick(*node);
    }
}

void FlameGraph::mouseDoubleClickEvent(QMouseEvent* event) {
    zoomTo(nodeAt(event->position()).value_or(CallTree::root));
}

std::optional<FlameGraph::NodeId> FlameGraph::neighbour(int key) const {
    const auto at = std::ranges::find(boxes_, current_, &FlameBox::node);
    if (at == boxes_.end()) {
        return zoom_;
    }
    if (key == Qt::Key_Up) {
        return (*tree_)[current_].parent;
    }
    if (key == Qt::Key_Down) {
        const auto child = std::max_element(at, boxes_.end(), [&](auto& a, auto& b) {
            const auto size = [&](auto& box) {
                return box.node != current_ && (*tree_)[box.node].parent == current_ ? box.width
                                                                                     : 0;
            };
            return size(a) < size(b);
        });
        return child->node;
    }
    const std::ptrdiff_t next = at - boxes_.begin() + (key == Qt::Key_Left ? -1 : 1);
    const bool inRow = next >= 0 && next < std::ssize(boxes_) &&
                       (*tree_)[boxes_[next].node].depth == (*tree_)[current_].depth;
    return inRow ? std::optional(boxes_[next].node) : std::nullopt;
}

void FlameGraph::keyPressEvent(QKeyEvent* event) {
    if (!tree_) {
        event->ignore();
        return;
    }
    const int key = event->key();
    if (event == QKeySequence::Copy) {
        copyToClipboard(describe(current_));
    } else if (key >= Qt::Key_Left && key <= Qt::Key_Down) {
        if (const auto node = neighbour(key)) {
            pick(*node);
        }
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        zoomTo(current_);
    } else if (key == Qt::Key_Backspace || key == Qt::Key_Home) {
        zoomTo(key == Qt::Key_Home ? CallTree::root : (*tree_)[zoom_].parent);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void FlameGraph::contextMenuEvent(QContextMenuEvent* event) {
    if (!tree_) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("Zoom in", this, [this] { zoomTo(current_); });
    menu->addAction("Zoom out", this, [this] { zoomTo(CallTree::root); })
        ->setEnabled(zoom_ != CallTree::root);
    menu->addAction("Copy", this, [this] { copyToClipboard(describe(current_)); });
    emit menuOpening(menu);
    menu->popup(event->globalPos());
}

bool FlameGraph::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto node = nodeAt(help->pos());
    QToolTip::showText(help->globalPos(), node ? plainTip(describe(*node)) : QString(), viewport(),
                       node ? boxOf(*node).toRect() : QRect());
    return true;
}

} // namespace loomglass
