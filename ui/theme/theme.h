#pragma once

#include "models/items/badge.h"

#include <QColor>
#include <QFont>
#include <QObject>

namespace loomglass {

/// The one spacing scale, in device-independent pixels.
namespace space {
inline constexpr int xs = 4;
inline constexpr int s = 8;
inline constexpr int m = 12;
inline constexpr int l = 16;
inline constexpr int xl = 24;
/// The height of a row in any list.
inline constexpr int row = 28;
inline constexpr int radius = 6;
} // namespace space

struct Colors {
    /// Behind the header, the sidebar and the status bar.
    QColor chrome;
    /// Behind pages and lists.
    QColor surface;
    /// Cards, menus and buttons.
    QColor raised;
    QColor border;
    QColor hover;
    QColor selection;
    QColor text;
    QColor dimText;
    QColor accent;
    QColor onAccent;
    QColor good;
    QColor warning;
    QColor critical;
};

enum class TextStyle : std::uint8_t { Body, Strong, Small, Caption, Heading, Title, Code };

/// The look of the window. Every widget is repainted when it changes, so one that asks while it
/// paints needs no signal.
class Theme : public QObject {
    Q_OBJECT

public:
    bool dark() const { return dark_; }
    /// Styles the whole application.
    void apply(bool dark);

    const Colors& colors() const;
    QColor color(ThreadState state) const;
    /// Readable as text on any background of the theme.
    QColor color(Tone tone) const;
    QFont font(TextStyle style) const;

signals:
    void changed();

private:
    bool dark_ = false;
};

Theme& theme();

/// `color` as a wash that lets the background through.
QColor tinted(QColor color, float opacity = 0.16F);

} // namespace loomglass
