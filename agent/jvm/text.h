#pragma once

#include <string>
#include <string_view>

// The JVM's encodings, to UTF-8. Unpaired surrogates are left out.

namespace loomglass::jvm {

std::string fromUtf16(std::u16string_view units);
std::string fromLatin1(std::string_view bytes);
std::string fromModifiedUtf8(std::string_view bytes);

/// `java/util/Map$Entry`, or its signature `Ljava/util/Map$Entry;`, as `Class.getName` gives it.
std::string binaryName(std::string_view internalName);

} // namespace loomglass::jvm
