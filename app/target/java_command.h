#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace loomglass {

/// Splits at white space outside quotes, as the JVM splits `JAVA_TOOL_OPTIONS`. A `#` that starts a
/// word starts a comment, as in an argument file.
std::vector<std::string> splitJavaOptions(std::string_view text);

/// What the words after `java` mean.
struct JavaCommand {
    using ReadFile = std::function<std::string(const std::string& path)>;

    /// Follows `@file`, `-XX:VMOptionsFile=` and `-XX:Flags=`.
    static JavaCommand parse(const std::vector<std::string>& words, const ReadFile& readFile);

    /// Whether the last mention of a boolean `-XX:` flag is `setting`, such as "+UsePerfData".
    bool sets(std::string_view setting) const;

    std::vector<std::string> options;
    /// The main class, jar, module or source file; empty for the likes of `java -version`.
    std::string main;
    std::vector<std::string> arguments;
};

} // namespace loomglass
