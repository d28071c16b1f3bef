#pragma once

#include "ui/widgets/basics.h"

namespace loomglass {

/// A tinted strip with a sentence and buttons. It is hidden until it has something to say.
class Banner : public QWidget {
public:
    Banner();

    /// Empty text hides it.
    void say(const QString& text, Tone tone = Tone::Neutral);
    QPushButton* addButton(const QString& text, std::function<void()> onClick);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* label_ = paragraph();
    Tone tone_ = Tone::Neutral;
};

} // namespace loomglass
