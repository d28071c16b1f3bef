#include "app/reports/terminal_text.h"

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace loomglass {
namespace {

bool steersTerminal(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

} // namespace

void appendEscaped(std::string& out, std::string_view text, std::string_view quoted) {
    namespace utf = boost::locale::utf;
    for (auto next = text.begin(); next != text.end();) {
        const auto start = next;
        const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
        if (code == utf::illegal || code == utf::incomplete) {
            out += "\ufffd";
            next = start + 1;
        } else if (code == '\n') {
            out += "\\n";
        } else if (code == '\t') {
            out += "\\t";
        } else if (steersTerminal(code)) {
            fmt::format_to(std::back_inserter(out), "\\u{:04x}", code);
        } else if (code < 0x80) {
            if (std::ranges::find(quoted, *start) != quoted.end()) {
                out += '\\';
            }
            out += *start;
        } else {
            out.append(start, next);
        }
    }
}

std::string terminalText(std::string_view text) {
    std::string out;
    appendEscaped(out, text);
    return out;
}

std::string terminalLines(std::string_view text) {
    std::string out;
    for (auto end = text.find_first_of("\n\t"); end != std::string_view::npos;
         end = text.find_first_of("\n\t")) {
        appendEscaped(out, text.substr(0, end));
        out += text[end];
        text.remove_prefix(end + 1);
    }
    appendEscaped(out, text);
    return out;
}

} // namespace loomglass
