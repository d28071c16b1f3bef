#pragma once

#include "app/sources/dumps/dump_builder.h"

namespace loomglass::dumps {

/// Reads the value of "threadDump" in pieces of any size.
class JsonReader {
public:
    explicit JsonReader(DumpBuilder& builder);
    ~JsonReader();

    /// Returns how much of `text` it took: all of it, unless it has now stopped.
    std::size_t take(std::string_view text);
    /// It has met the end of the dump, or something that is not JSON.
    bool stopped() const { return stopped_; }

private:
    struct Parser;

    std::unique_ptr<Parser> parser_;
    bool stopped_ = false;
};

} // namespace loomglass::dumps
