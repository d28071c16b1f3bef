#pragma once

#include "models/ports/heap.h"

#include <iosfwd>

namespace loomglass {

/// Writes answers about the heap, as text or as one JSON document each.
class HeapReport {
public:
    /// `top` limits the rows of each table; 0 is no limit.
    HeapReport(std::ostream& out, bool json, std::size_t top) : out_(out), json_(json), top_(top) {}

    void write(const HeapCount& count) const;
    /// `holders` and `threads` choose the parts.
    void write(const HoldersResult& result, bool holders, bool threads) const;
    void write(const std::vector<TagSet>& sets) const;
    void write(const std::vector<TaggedObject>& objects) const;
    void write(const RootPath& path) const;

private:
    std::ostream& out_;
    bool json_;
    std::size_t top_;
};

} // namespace loomglass
