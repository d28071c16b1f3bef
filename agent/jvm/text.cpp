#include "agent/jvm/text.h"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>

namespace loomglass::jvm {

std::string fromUtf16(std::u16string_view units) {
    return boost::locale::conv::utf_to_utf<char>(units.data(), units.data() + units.size());
}

std::string fromLatin1(std::string_view bytes) {
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    return fromUtf16(std::u16string(first, first + bytes.size()));
}

std::string fromModifiedUtf8(std::string_view bytes) {
    // Each sequence of one to three bytes is one UTF-16 unit, a surrogate or a zero included.
    std::u16string units;
    for (const unsigned char byte : bytes) {
        if ((byte & 0xC0) == 0x80 && !units.empty()) {
            units.back() = static_cast<char16_t>(units.back() << 6 | (byte & 0x3F));
        } else {
            units += static_cast<char16_t>(byte < 0x80 ? byte : byte & (byte < 0xE0 ? 0x1F : 0x0F));
        }
    }
    return fromUtf16(units);
}

std::string binaryName(std::string_view internalName) {
    if (internalName.starts_with('L') && internalName.ends_with(';')) {
        internalName = internalName.substr(1, internalName.size() - 2);
    }
    std::string name = fromModifiedUtf8(internalName);
    // A signature sets a hidden class's suffix off with a dot, and a binary name with a slash.
    std::ranges::transform(name, name.begin(), [](char c) {
        return c == '/' ? '.' : c == '.' ? '/' : c;
    });
    return name;
}

} // namespace loomglass::jvm
