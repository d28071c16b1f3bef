#pragma once

#include "models/analysis/wait_diagram.h"

#include <QWidget>

namespace loomglass {

/// Paints a `WaitDiagram`. Its nodes of threads can be picked by mouse or keyboard.
class DiagramView : public QWidget {
public:
    explicit DiagramView(std::function<void(const WaitDiagram::Node&)> onPick);

    void setDiagram(std::shared_ptr<const WaitDiagram> diagram);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void copy() const;
    QRect boxOf(const WaitDiagram::Node& node) const;
    const WaitDiagram::Node* nodeAt(QPoint point) const;
    void paintNode(QPainter& painter, const WaitDiagram::Node& node, bool current) const;
    void paintEdge(QPainter& painter, const WaitDiagram::Edge& edge) const;

    std::function<void(const WaitDiagram::Node&)> onPick_;
    std::shared_ptr<const WaitDiagram> diagram_ = std::make_shared<WaitDiagram>();
    std::size_t current_ = 0;
};

} // namespace loomglass
