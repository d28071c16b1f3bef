#pragma once

#include "ui/widgets/basics.h"

namespace loomglass {

/// A button whose face is a layout, so that it can hold text that wraps.
class ClickArea : public QFrame {
public:
    /// The labels in `face` stop taking the mouse.
    ClickArea(QLayout* face, std::function<void()> onClick);

    /// An area that is not clickable is plain content.
    void setClickable(bool clickable);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::function<void()> onClick_;
    bool clickable_ = true;
};

/// Has `layout` show `count` widgets, and keeps those that it has so that a refresh takes neither
/// focus nor hover away. `make` is given a position, and `present` that position's widget too.
template <class Widget, class Make, class Present>
void presentEach(QBoxLayout* layout, std::size_t count, Make make, Present present) {
    for (std::size_t i = 0; i < std::max<std::size_t>(count, layout->count()); ++i) {
        if (i == static_cast<std::size_t>(layout->count())) {
            layout->addWidget(make(i));
        }
        auto* widget = static_cast<Widget*>(layout->itemAt(static_cast<int>(i))->widget());
        if (i < count) {
            present(*widget, i);
        }
        widget->setVisible(i < count);
    }
}

} // namespace loomglass
