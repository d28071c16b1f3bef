#include "models/items/text.h"

#include "models/store/figures.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QStringList>

namespace loomglass {

QString oneLine(std::string_view text) {
    constexpr std::size_t longest = 500;
    QString line = toQString(text.substr(0, longest));
    std::ranges::replace_if(
        line, [](QChar c) { return c.category() == QChar::Other_Control; }, u' ');
    return text.size() > longest ? line + u'…' : line;
}

QString plainTip(const QString& text) {
    if (text.isEmpty()) {
        return {};
    }
    const QString wrap = text.size() > 70 ? "pre-wrap" : "pre";
    return "<p style='white-space:" + wrap + "'>" + text.left(4000).toHtmlEscaped() + "</p>";
}

QString literalCaption(QString text) {
    return text.replace(u'&', "&&");
}

QString countText(std::int64_t count) {
    return toQString(formatCount(count));
}

QString countText(std::int64_t count, std::string_view singular) {
    return toQString(formatCount(count, singular));
}

QString durationText(Duration duration) {
    return toQString(formatDuration(duration));
}

QString clockText(WallTime time) {
    const auto since = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch());
    return QDateTime::fromMSecsSinceEpoch(since.count()).toString("HH:mm:ss");
}

QString dotted(QStringList parts) {
    parts.removeAll(QString());
    return parts.join(" · ");
}

QString withoutPackage(QString name) {
    static const QRegularExpression package(R"(\b([a-z]\w*\.)+(?=[A-Z]))");
    return name.remove(package);
}

QString shortName(const Frame& frame) {
    return oneLine(frame.className.substr(frame.className.rfind('.') + 1)) + u'.' +
           oneLine(frame.method);
}

QString placeOf(const Frame& frame) {
    if (frame.line == Frame::nativeLine) {
        return "native";
    }
    const bool hasLine = frame.line >= 0 && !frame.file.empty();
    return oneLine(frame.file) + (hasLine ? u':' + QString::number(frame.line) : QString());
}

QString stackTitle(const Symbols& symbols, StackId stack) {
    const Frame* frame = symbols.titleFrame(stack);
    return frame ? shortName(*frame) : "No frames";
}

QString stackText(const Symbols& symbols, StackId stack) {
    QString text;
    for (const FrameId frame : symbols.stack(stack)) {
        text += "\tat " + toQString(toString(symbols.frame(frame))) + u'\n';
    }
    return text;
}

QString threadTitle(const Snapshot& snapshot, const Thread& thread) {
    const std::string_view name = snapshot.nameOf(thread);
    return name.empty() ? u'#' + QString::number(thread.id) : oneLine(name);
}

QString meaningOf(ThreadState state) {
    static constexpr std::array<const char*, stateNames.size()> meanings{
        "Started, but has never run.",
        "Ready to run, and waiting for a free carrier.",
        "Running code.",
        "Waiting, but unable to leave its carrier, which can run nothing else meanwhile.",
        "Waiting for a lock, a monitor or a semaphore.",
        "Waiting for a socket or a file.",
        "In Thread.sleep.",
        "Waiting for another thread: on a queue, a future, a condition or a join.",
        "Held by Loomglass.",
        "The source does not say what it is doing."};
    return meanings[static_cast<std::size_t>(state)];
}

QString meaningOf(ThreadKind kind) {
    static constexpr std::array<const char*, kindNames.size()> meanings{
        "A virtual thread needs an operating-system thread only while it runs.",
        "A carrier is an operating-system thread that runs virtual threads, one at a time.",
        "A platform thread is an ordinary operating-system thread."};
    return meanings[static_cast<std::size_t>(kind)];
}

} // namespace loomglass
