#pragma once

#include "models/store/snapshot.h"

#include <QString>

namespace loomglass {

inline QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For a cell or a title: no line breaks, and short enough to lay out at once.
QString oneLine(std::string_view text);
/// Qt guesses whether a tooltip is markup. This one shows `text` as it is, and wraps.
QString plainTip(const QString& text);
/// For a button or a menu item, where `&` would mark a shortcut.
QString literalCaption(QString text);

/// "1,234" and "1,234 threads"
QString countText(std::int64_t count);
QString countText(std::int64_t count, std::string_view singular);
QString durationText(Duration duration);
/// "14:03:27", in local time
QString clockText(WallTime time);
/// Joins the parts that are not empty with a middle dot.
QString dotted(QStringList parts);

/// "ThreadPoolExecutor@1f" for "java.util.concurrent.ThreadPoolExecutor@1f"
QString withoutPackage(QString name);
/// "Pool.take", without the package
QString shortName(const Frame& frame);
/// "Pool.java:42"
QString placeOf(const Frame& frame);
/// The short name of its title frame.
QString stackTitle(const Symbols& symbols, StackId stack);
/// As in a Java stack trace, a line for each frame.
QString stackText(const Symbols& symbols, StackId stack);
/// Its name, or "#42" if it has none.
QString threadTitle(const Snapshot& snapshot, const Thread& thread);

/// A sentence for a tooltip.
QString meaningOf(ThreadState state);
QString meaningOf(ThreadKind kind);

} // namespace loomglass
