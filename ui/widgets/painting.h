#pragma once

#include "ui/theme/theme.h"

class QPainter;
class QRect;

namespace loomglass {

// Each of these paints at the left of `area`, and then takes what it has used off `area`.

/// One line, elided to fit. With `Qt::AlignRight` it works from the right.
void paintText(QPainter& painter, QRect& area, const QString& text, TextStyle style,
               const QColor& color, Qt::Alignment side = Qt::AlignLeft);
/// The state's colour, with its word.
void paintState(QPainter& painter, QRect& area, ThreadState state);
void paintBadge(QPainter& painter, QRect& area, const Badge& badge);

/// A bar under a figure. `share` is from 0 to 1.
void paintShare(QPainter& painter, const QRect& cell, double share, const QColor& color);

int stateWidth(ThreadState state);
int badgeWidth(const Badge& badge);

} // namespace loomglass
