#pragma once

#include "app/sources/dumps/dump_builder.h"

namespace loomglass::dumps {

/// Reads either text format, line by line. Lines of a log may fall between those of the dump.
class LineReader {
public:
    explicit LineReader(DumpBuilder& builder) : builder_(builder) {}

    /// False if the line is no part of the dump, or if that is not certain yet.
    bool take(std::string_view line);
    /// It has met the line that closes a `Thread.print`.
    bool stopped() const { return stopped_; }
    void finish();

    /// The line opens a thread of that format.
    static bool opensThread(std::string_view line, Format format);

private:
    bool takeHeading(std::string_view line);
    bool takeLock(std::string_view line);
    bool takePrintDetail(std::string_view line);
    void endThread();

    DumpBuilder& builder_;
    /// A name may hold line breaks, so a heading may take several lines.
    std::string heading_;
    bool inStack_ = false;
    bool stopped_ = false;
    /// Where the current thread is a carrier, what is known of the thread on it.
    DumpThread mounted_;
    /// The thread whose ownable synchronizers may follow.
    ThreadId headingId_ = 0;
};

} // namespace loomglass::dumps
