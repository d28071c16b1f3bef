#pragma once

#include <string>
#include <string_view>

namespace loomglass {

/// Makes text from a target safe for one line of a terminal. Control characters, and those that
/// reorder or break a line, become `\n`, `\t`, `\u001b` and so on; bytes that are not UTF-8 become
/// U+FFFD.
std::string terminalText(std::string_view text);

/// The same, but line breaks and tabs stay.
std::string terminalLines(std::string_view text);

/// Appends what `terminalText` gives, with a backslash before each character that is in `quoted`.
/// The escapes are JSON's too.
void appendEscaped(std::string& out, std::string_view text, std::string_view quoted = {});

} // namespace loomglass
