#include "ui/pages/locks/diagram_view.h"

#include "models/items/text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/painting.h"

#include <QAction>
#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>

namespace loomglass {
namespace {

constexpr int nodeHeight = 52;
constexpr int widestNode = 320;
constexpr int columnGap = 66;
constexpr int rowGap = 38;
constexpr double arrowLength = 9;

/// Where `line`, which starts inside `box`, leaves it.
QPointF exitFrom(const QRectF& box, const QLineF& line) {
    const double across = ((line.dx() > 0 ? box.right() : box.left()) - line.x1()) / line.dx();
    const double down = ((line.dy() > 0 ? box.bottom() : box.top()) - line.y1()) / line.dy();
    return line.pointAt(std::min(std::abs(across), std::abs(down)));
}

} // namespace

DiagramView::DiagramView(std::function<void(const WaitDiagram::Node&)> onPick)
    : onPick_(std::move(onPick)) {
    setAccessibleName("Wait graph");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction("Copy", QKeySequence::Copy, this, &DiagramView::copy)
        ->setShortcutContext(Qt::WidgetShortcut);
}

void DiagramView::setDiagram(std::shared_ptr<const WaitDiagram> diagram) {
    diagram_ = std::move(diagram);
    setMinimumHeight(std::max(0, diagram_->rows * (nodeHeight + rowGap) - rowGap) + 2 * space::l);
    update();
}

QRect DiagramView::boxOf(const WaitDiagram::Node& node) const {
    const int columns = diagram_->columns;
    const int pitch =
        std::min(widestNode + columnGap, (width() - 2 * space::l + columnGap) / columns);
    const QPoint origin((width() - columns * pitch + columnGap) / 2,
                        (height() - minimumHeight()) / 2 + space::l);
    return {origin + QPoint(node.column * pitch, node.row * (nodeHeight + rowGap)),
            QSize(pitch - columnGap, nodeHeight)};
}

const WaitDiagram::Node* DiagramView::nodeAt(QPoint point) const {
    const auto found = std::ranges::find_if(
        diagram_->nodes, [&](const auto& node) { return boxOf(node).contains(point); });
    return found == diagram_->nodes.end() ? nullptr : &*found;
}

void DiagramView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const WaitDiagram::Edge& edge : diagram_->edges) {
        paintEdge(painter, edge);
    }
    for (std::size_t i = 0; i < diagram_->nodes.size(); ++i) {
        paintNode(painter, diagram_->nodes[i], hasFocus() && i == current_);
    }
}

void DiagramView::paintNode(QPainter& painter, const WaitDiagram::Node& node, bool current) const {
    const Colors& colors = theme().colors();
    const QRect box = boxOf(node);
    const bool threads = node.shape == WaitDiagram::Shape::Threads;
    const int radius = threads ? space::radius : space::l;
    painter.setPen(QPen(current   ? colors.accent
                        : threads ? theme().color(node.state)
                                  : colors.border,
                        current ? 2 : 1.2));
    painter.setBrush(threads ? colors.raised : colors.chrome);
    if (node.threads.size() > 1) {
        painter.drawRoundedRect(box.translated(space::xs, space::xs), radius, radius);
    }
    painter.drawRoundedRect(box, radius, radius);

    constexpr int lineHeight = 20;
    const auto line = [&](int number) {
        return QRect(box.left() + space::m, box.top() + 6 + number * lineHeight,
                     box.width() - space::m - space::xs, lineHeight);
    };
    QRect area = line(0);
    paintText(painter, area, oneLine(node.title), TextStyle::Strong, colors.text);
    area = line(1);
    QString detail = oneLine(node.detail);
    if (threads) {
        paintState(painter, area, node.state);
        detail = detail.section(u'(', 0, 0); // The tooltip has the frame's file and line.
    }
    paintText(painter, area, detail, TextStyle::Small, colors.dimText);
}

void DiagramView::paintEdge(QPainter& painter, const WaitDiagram::Edge& edge) const {
    const QMargins clearance(5, 5, 5, 5);
    const QRectF from = boxOf(diagram_->nodes[edge.from]) + clearance;
    const QRectF to = boxOf(diagram_->nodes[edge.to]) + clearance;
    QLineF axis(from.center(), to.center());
    const bool twoWay = std::ranges::any_of(diagram_->edges, [&](const WaitDiagram::Edge& other) {
        return other.from == edge.to && other.to == edge.from;
    });
    const QLineF along = axis.unitVector();
    const QPointF forward(along.dx(), along.dy());
    const QPointF sideways(along.dy(), -along.dx());
    if (twoWay) {
        axis.translate(sideways * (qFuzzyIsNull(along.dx()) ? 2 * space::xl : space::l));
    }
    const QLineF line(exitFrom(from, axis), exitFrom(to, {axis.p2(), axis.p1()}));

    const QColor color = edge.inCycle ? theme().colors().critical : theme().colors().dimText;
    const QPointF base = line.p2() - forward * arrowLength;
    painter.setPen(QPen(color, edge.inCycle ? 2 : 1.2));
    painter.drawLine(line.p1(), base);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({line.p2(), base + sideways * 4.5, base - sideways * 4.5}));

    painter.setFont(theme().font(TextStyle::Small));
    const QString label = toQString(edge.label);
    QRectF place(QPointF(), painter.fontMetrics().size(0, label));
    place.moveCenter(line.center());
    if (qFuzzyIsNull(along.dy())) {
        place.translate(0, -place.height() / 2 - 3);
    } else if (qFuzzyIsNull(along.dx())) {
        place.translate(place.width() / 2 + space::s, 0);
    } else {
        painter.fillRect(place, theme().colors().surface);
    }
    painter.setPen(color);
    painter.drawText(place, Qt::AlignCenter, label);
}

bool DiagramView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const WaitDiagram::Node* node = nodeAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       node ? plainTip(toQString(node->title + "\n" + node->detail)) : QString());
    return true;
}

void DiagramView::mouseMoveEvent(QMouseEvent* event) {
    const WaitDiagram::Node* node = nodeAt(event->pos());
    setCursor(node && !node->threads.empty() ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void DiagramView::mousePressEvent(QMouseEvent* event) {
    if (const WaitDiagram::Node* node = nodeAt(event->pos())) {
        current_ = node - diagram_->nodes.data();
        update();
        onPick_(*node);
    }
}

void DiagramView::copy() const {
    const auto& nodes = diagram_->nodes;
    QString text;
    for (const WaitDiagram::Edge& edge : diagram_->edges) {
        text += toQString(nodes[edge.from].title) + u' ' + toQString(edge.label) + u' ' +
                toQString(nodes[edge.to].title) + u'\n';
    }
    copyToClipboard(text);
}

void DiagramView::keyPressEvent(QKeyEvent* event) {
    const auto& nodes = diagram_->nodes;
    const int key = event->key();
    const bool back = key == Qt::Key_Left || key == Qt::Key_Up;
    if (!nodes.empty() && (back || key == Qt::Key_Right || key == Qt::Key_Down)) {
        current_ = (current_ + (back ? nodes.size() - 1 : 1)) % nodes.size();
        update();
        onPick_(nodes[current_]);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace loomglass
