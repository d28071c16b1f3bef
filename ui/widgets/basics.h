#pragma once

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace loomglass {

/// Picks a variant from the style sheet: "card" or "chrome" for a frame; "primary", "link", "chip"
/// or "tab" for a button.
void setLook(QWidget* widget, const char* look);
/// Colours a label. `Tone::Neutral` dims it.
void setTone(QLabel* label, Tone tone);
/// A tooltip that is never taken for markup.
void setPlainTip(QWidget* widget, const QString& text);
void copyToClipboard(const QString& text);

/// A label that never takes its text for markup, and whose text can be selected.
QLabel* plainLabel(const QString& text = {}, TextStyle style = TextStyle::Body,
                   std::optional<Tone> tone = {});
/// The same, but it wraps, and a long word does not widen its parent.
QLabel* paragraph(const QString& text = {}, TextStyle style = TextStyle::Body,
                  std::optional<Tone> tone = {});
/// Small capitals above a part of a page.
QLabel* sectionHeader(const QString& title, const QString& explanation = {});
QPushButton* pushButton(const QString& text, std::function<void()> onClick, const char* look = "");
/// A hairline.
QWidget* rule(Qt::Orientation orientation = Qt::Horizontal);
/// A bordered box that has a vertical layout.
QFrame* card();

/// Null stands for stretch.
QVBoxLayout* vbox(std::initializer_list<QWidget*> widgets, int spacing = space::s, int margin = 0);
QHBoxLayout* hbox(std::initializer_list<QWidget*> widgets, int spacing = space::s, int margin = 0);
/// A widget around a layout.
QFrame* framed(QLayout* layout, const char* look = "");
/// Scrolls `content` up and down, and makes it as wide as itself.
QWidget* scrolling(QWidget* content);
/// Deletes the widgets in `layout`, once the event at hand is over.
void clearLayout(QLayout* layout);

/// One line of plain text that is elided when there is no room for it.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(TextStyle style = TextStyle::Body, std::optional<Tone> tone = {});

    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// A state's colour and word, and any badges after it.
class StateChip : public QWidget {
public:
    explicit StateChip(ThreadState state = ThreadState::Unknown);

    void setState(ThreadState state, std::vector<Badge> badges = {});

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ThreadState state_ = ThreadState::Unknown;
    std::vector<Badge> badges_;
};

} // namespace loomglass
