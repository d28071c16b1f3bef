#pragma once

#include "app/sources/dumps/json_reader.h"
#include "app/sources/dumps/line_prefix.h"
#include "app/sources/dumps/line_reader.h"

namespace loomglass::dumps {

/// Finds the dumps in a stream of text, whatever surrounds them, and hands each to its reader.
class Scanner {
public:
    Scanner(DumpMemory& memory, std::vector<Dump>& found) : memory_(memory), found_(found) {}

    void take(std::string_view text);
    void finish();

private:
    /// A line that is too long to hold comes in parts, of which only the last is `whole`.
    void takeLine(std::string_view line, bool whole);
    std::string_view takeJson(std::string_view text);
    /// Returns what is left of the line after a JSON dump's opening.
    std::string_view lookForDump(std::string_view line);
    bool openPrint(std::string_view line);
    bool openPlain(std::string_view line);
    void open(Format format, std::string_view prefix);
    void close();

    DumpMemory& memory_;
    std::vector<Dump>& found_;
    std::string unfinishedLine_;
    bool midLine_ = false;
    /// The last two lines that were no part of a dump, newest first: its header may be there.
    std::array<std::string, 2> strays_;
    LinePrefix prefix_;
    std::optional<DumpBuilder> builder_;
    std::optional<JsonReader> json_;
    std::optional<LineReader> lines_;
};

} // namespace loomglass::dumps
