#pragma once

#include "app/sources/dumps/dump.h"

#include <charconv>

namespace loomglass::dumps {

std::string_view trimmed(std::string_view text);
/// Removes `prefix` if `text` starts with it.
bool skipPrefix(std::string_view& text, std::string_view prefix);
/// What follows the first `opening`, up to `closing` or the end; empty if there is no `opening`.
std::string_view between(std::string_view text, std::string_view opening, std::string_view closing);
std::string_view lastWord(std::string_view text);
bool contains(std::string_view text, std::string_view part);

/// The digits that `text` starts with; 0 if there are none, or too many.
inline std::int64_t leadingNumber(std::string_view text, int base = 10) {
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return std::max<std::int64_t>(number, 0);
}

JavaState javaStateOf(std::string_view word);
/// An ISO 8601 date and time, taken as local if it names no zone.
std::optional<WallTime> parseTime(std::string_view text);

} // namespace loomglass::dumps
