#pragma once

#include <jni.h>

#include <string>
#include <string_view>

// Types and values as Java writes them. A kind is the first character of a type's descriptor.

namespace loomglass::agent {

inline bool isReference(char kind) {
    return kind == 'L' || kind == '[';
}
/// It takes two slots.
inline bool isWide(char kind) {
    return kind == 'J' || kind == 'D';
}

/// `[Ljava/lang/String;` gives `java.lang.String[]`.
std::string typeName(std::string_view descriptor);
std::string_view withoutPackage(std::string_view type);

std::string primitiveText(char kind, jvalue value);
/// Between two `quote`s, with escapes for what cannot be shown.
std::string quotedText(std::u16string_view units, char16_t quote = u'"');

/// Both take what the two above give, and throw a sentence for users at anything else.
jvalue parsePrimitive(char kind, std::string_view text);
std::u16string parseQuoted(std::string_view text, char quote = '"');

} // namespace loomglass::agent
