#include "app/sources/dumps/words.h"

#include <QDateTime>

namespace loomglass::dumps {

std::string_view trimmed(std::string_view text) {
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    // Text from a web page is indented with no-break spaces, and joined files keep their BOMs.
    do {
        while (!text.empty() && blank(text.front())) {
            text.remove_prefix(1);
        }
    } while (skipPrefix(text, "\u00A0") || skipPrefix(text, "\uFEFF"));
    while (!text.empty() && blank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

bool skipPrefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

std::string_view between(std::string_view text, std::string_view opening,
                         std::string_view closing) {
    const std::size_t start = text.find(opening);
    if (start == std::string_view::npos) {
        return {};
    }
    text.remove_prefix(start + opening.size());
    return text.substr(0, text.find(closing));
}

std::string_view lastWord(std::string_view text) {
    text = trimmed(text);
    return text.substr(text.find_last_of(" \t") + 1);
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

JavaState javaStateOf(std::string_view word) {
    if (word == "WAITING") {
        return JavaState::Waiting;
    }
    if (word == "TIMED_WAITING") {
        return JavaState::TimedWaiting;
    }
    if (word == "BLOCKED") {
        return JavaState::Blocked;
    }
    return word == "RUNNABLE" || word == "NEW" ? JavaState::Runnable : JavaState::Unstated;
}

std::optional<WallTime> parseTime(std::string_view text) {
    const QDateTime time = QDateTime::fromString(
        QString::fromUtf8(text.data(), text.size()).simplified(), Qt::ISODateWithMs);
    // Nanoseconds since 1970 overflow in 2262.
    if (!contains(text, ":") || !time.isValid() || time.date().year() < 1970 ||
        time.date().year() > 2200) {
        return std::nullopt;
    }
    return WallTime(std::chrono::milliseconds(time.toMSecsSinceEpoch()));
}

} // namespace loomglass::dumps
