#pragma once

#include "models/analysis/flame_layout.h"

#include <QAbstractScrollArea>

class QMenu;

namespace loomglass {

/// Paints a call tree with its root at the top, and lets the user zoom and walk through it.
class FlameGraph : public QAbstractScrollArea {
    Q_OBJECT

public:
    using NodeId = CallTree::NodeId;
    using WeightText = std::function<QString(std::int64_t)>;

    FlameGraph();

    /// The zoom and the current box stay where they were, as far as the new tree has them.
    void setTree(std::shared_ptr<const CallTree> tree, WeightText weightText);
    /// By label. While there are any, the others fade.
    void setMatches(std::vector<bool> labels);
    /// Outlines the path down to this node.
    void markPath(std::optional<NodeId> end);

    NodeId current() const { return current_; }
    NodeId zoom() const { return zoom_; }
    void zoomTo(NodeId node);
    /// Forgets the zoom and the current box, which mean nothing in a tree of another kind.
    void returnToRoot() { zoom_ = current_ = CallTree::root; }
    /// Its name, weight and share.
    QString describe(NodeId node) const;
    /// In the viewport; empty if it is not laid out.
    QRectF boxOf(NodeId node) const;

signals:
    /// The user has moved to a box, by mouse or keyboard.
    void picked();
    void zoomed();
    /// A context menu for the current box is about to open, and can take more actions.
    void menuOpening(QMenu* menu);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void layOut();
    QRectF rectOf(const FlameBox& box) const;
    std::optional<NodeId> nodeAt(QPointF point) const;
    std::optional<NodeId> neighbour(int key) const;
    void pick(NodeId node);
    void paintBox(QPainter& painter, const FlameBox& box, bool marked) const;

    std::shared_ptr<const CallTree> tree_;
    WeightText weightText_;
    /// Row by row, from left to right.
    std::vector<FlameBox> boxes_;
    std::vector<bool> matches_;
    /// By depth.
    std::vector<NodeId> markedPath_;
    NodeId zoom_ = CallTree::root;
    NodeId current_ = CallTree::root;
};

/// "12.5%"
QString shareText(std::int64_t part, std::int64_t whole);

} // namespace loomglass
