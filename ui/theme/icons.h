#pragma once

#include "models/items/badge.h"

#include <QIcon>

namespace loomglass {

enum class Icon : std::uint8_t {
    Logo,
    Overview,
    Threads,
    Flame,
    Locks,
    Yields,
    Trace,
    Heap,
    Compare,
    Record,
    Stop,
    Freeze,
    Play,
    Refresh,
    Search,
    Close,
    Check,
    Closed,
    Opened,
    File,
    Export,
    Copy,
    Terminal,
    Clock,
    Info,
    Warning
};

/// It is sharp at any scale, and follows the theme.
QIcon iconOf(Icon icon, Tone tone = Tone::Neutral);
/// Centred in `box`, and as large as fits.
void paintIcon(QPainter& painter, const QRectF& box, Icon icon, const QColor& color);

} // namespace loomglass
