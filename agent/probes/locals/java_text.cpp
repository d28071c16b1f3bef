#include "agent/probes/locals/java_text.h"

#include "agent/jvm/text.h"

#include <boost/locale/encoding_utf.hpp>
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <map>

namespace loomglass::agent {
namespace {

constexpr std::u16string_view escapedUnits = u"\b\t\n\f\r\\\"'";
constexpr std::u16string_view escapeLetters = u"btnfr\\\"'";

template <class Real>
std::string realText(Real value) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
    }
    const bool plain = value == 0 || (std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7));
    std::array<char, 64> buffer{};
    const std::string_view text(
        buffer.data(),
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                      plain ? std::chars_format::fixed : std::chars_format::scientific)
            .ptr);
    const std::string_view digits = text.substr(0, text.find('e'));
    return fmt::format(
        "{}{}{}", digits, digits.find('.') == std::string_view::npos ? ".0" : "",
        plain ? "" : "E" + std::to_string(std::stoi(std::string(text.substr(digits.size() + 1)))));
}

template <class Number, class... Base>
bool parseNumber(std::string_view text, Number& number, Base... base) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && end == text.data() + text.size();
}

bool parseInto(jvalue& value, char kind, std::string_view text) {
    switch (kind) {
    case 'Z':
        value.z = text == "true" ? JNI_TRUE : JNI_FALSE;
        return text == "true" || text == "false";
    case 'C': {
        const std::u16string units = parseQuoted(text, '\'');
        value.c = units[0];
        return units.size() == 1;
    }
    case 'B':
        return parseNumber(text, value.b);
    case 'S':
        return parseNumber(text, value.s);
    case 'I':
        return parseNumber(text, value.i);
    case 'J':
        return parseNumber(text.substr(0, text.size() - (text.ends_with('L') ? 1 : 0)), value.j);
    case 'F':
        return parseNumber(text.substr(0, text.size() - (text.ends_with('f') ? 1 : 0)), value.f);
    default:
        return parseNumber(text, value.d);
    }
}

} // namespace

std::string typeName(std::string_view descriptor) {
    static const std::map<char, std::string> primitives{
        {'Z', "boolean"}, {'B', "byte"},  {'C', "char"},   {'S', "short"}, {'I', "int"},
        {'J', "long"},    {'F', "float"}, {'D', "double"}, {'V', "void"}};
    const std::size_t dimensions = descriptor.find_first_not_of('[');
    descriptor.remove_prefix(dimensions);
    std::string name =
        descriptor.size() == 1 ? primitives.at(descriptor[0]) : jvm::binaryName(descriptor);
    for (std::size_t i = 0; i < dimensions; ++i) {
        name += "[]";
    }
    return name;
}

std::string_view withoutPackage(std::string_view type) {
    return type.substr(type.rfind('.') + 1);
}

std::string primitiveText(char kind, jvalue value) {
    switch (kind) {
    case 'Z':
        return value.z != 0 ? "true" : "false";
    case 'C':
        return quotedText(std::u16string(1, value.c), u'\'');
    case 'B':
        return std::to_string(value.b);
    case 'S':
        return std::to_string(value.s);
    case 'I':
        return std::to_string(value.i);
    case 'J':
        return std::to_string(value.j);
    case 'F':
        return realText(value.f);
    default:
        return realText(value.d);
    }
}

std::string quotedText(std::u16string_view units, char16_t quote) {
    const auto isHigh = [&](std::size_t i) { return i < units.size() && units[i] >> 10 == 0x36; };
    const auto isLow = [&](std::size_t i) { return i < units.size() && units[i] >> 10 == 0x37; };
    std::u16string text(1, quote);
    for (std::size_t i = 0; i < units.size(); ++i) {
        const char16_t unit = units[i];
        const bool otherQuote = unit != quote && (unit == u'"' || unit == u'\'');
        if (const auto at = escapedUnits.find(unit); at != std::u16string::npos && !otherQuote) {
            text += {u'\\', escapeLetters[at]};
        } else if (unit < u' ' || (unit >= 0x7F && unit < 0xA0) || (isHigh(i) && !isLow(i + 1)) ||
                   (isLow(i) && !isHigh(i - 1))) {
            const std::string escape = fmt::format("\\u{:04x}", static_cast<int>(unit));
            text.append(escape.begin(), escape.end());
        } else {
            text += unit;
        }
    }
    return jvm::fromUtf16(text + quote);
}

jvalue parsePrimitive(char kind, std::string_view text) {
    jvalue value{};
    if (!parseInto(value, kind, text)) {
        throw std::runtime_error(
            fmt::format("{} is no value of the type {}.", text, typeName({&kind, 1})));
    }
    return value;
}

std::u16string parseQuoted(std::string_view text, char quote) {
    if (text.size() < 2 || text.front() != quote || text.back() != quote) {
        throw std::runtime_error(fmt::format("Write the text in quotes, as in {0}a{0}.", quote));
    }
    const auto units =
        boost::locale::conv::utf_to_utf<char16_t>(text.data() + 1, text.data() + text.size() - 1);
    std::u16string parsed;
    for (std::size_t i = 0; i < units.size(); ++i) {
        std::uint16_t code = 0;
        if (units[i] != u'\\') {
            parsed += units[i];
        } else if (const auto at = escapeLetters.find(units[++i]); at != std::u16string::npos) {
            parsed += escapedUnits[at];
        } else if (units[i] == u'u' && i + 4 < units.size() &&
                   parseNumber(jvm::fromUtf16(units.substr(i + 1, 4)), code, 16)) {
            parsed += static_cast<char16_t>(code);
            i += 4;
        } else {
            throw std::runtime_error("The text has a backslash that starts no Java escape.");
        }
    }
    return parsed;
}

} // namespace loomglass::agent
