#include "app/sources/dumps/lookalike.h"

#include "app/sources/dumps/words.h"

#include <array>

namespace loomglass::dumps {
namespace {

struct FileSign {
    std::string_view sign;
    std::string_view kind;
};

constexpr auto magicNumbers = std::to_array<FileSign>({
    {"JAVA PROFILE 1.0", "a heap dump (HPROF)"},
    {"\x89LGR", "a Loomglass recording, which opens only as a file that is not packed or piped"},
    {{"FLR\0", 4}, "a Flight Recorder file (JFR)"},
    {"\xCA\xFE\xBA\xBE", "a Java class file"},
    {"\177ELF", "a program or a core dump (ELF)"},
    {"\x89PNG", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
    {"%PDF-", "a PDF document"},
});

constexpr auto telltaleTexts = std::to_array<FileSign>({
    {"\"threadDump\"", "a JSON thread dump that ends or is damaged before its first thread"},
    {"Full thread dump", "a thread dump that ends or is damaged before its first thread"},
    {"1TISIGINFO", "an OpenJ9 javacore file, which Loomglass does not read"},
    {"A fatal error has been detected", "a JVM crash log (hs_err)"},
    {"#instances", "a class histogram"},
    {":\nCreated ", "what jcmd prints after it has written a dump; open the file that it names"},
    {"AttachNotSupportedException", "the error of a jcmd or jstack that could not attach"},
    {"\tat ", "a log with exception stack traces"},
});

} // namespace

std::string_view binaryKindOf(std::string_view start) {
    for (const FileSign& each : magicNumbers) {
        if (start.starts_with(each.sign)) {
            return each.kind;
        }
    }
    return {};
}

std::string_view lookalikeOf(std::string_view start) {
    if (const std::string_view kind = binaryKindOf(start); !kind.empty()) {
        return kind;
    }
    for (const FileSign& each : telltaleTexts) {
        if (contains(start, each.sign)) {
            return each.kind;
        }
    }
    start = trimmed(start);
    if (start.empty()) {
        return "an empty file";
    }
    if (contains(start, {"\0", 1})) {
        return "binary data, or UTF-16 text without a byte-order mark";
    }
    if (start.starts_with('{') || start.starts_with("[{") || start.starts_with("[\n")) {
        return "JSON of another kind";
    }
    return start.starts_with('<') ? "HTML or XML" : "a log or other text";
}

} // namespace loomglass::dumps
