#pragma once

#include <string>
#include <string_view>

namespace loomglass::dumps {

/// What a log puts before each line, learnt from one example. Its punctuation stays the same from
/// line to line, while its words, numbers and padding may change.
class LinePrefix {
public:
    LinePrefix() = default;
    explicit LinePrefix(std::string_view example);

    bool empty() const { return shape_.empty(); }
    /// Nothing is removed from a line that has another shape.
    std::string_view strip(std::string_view line) const;

private:
    std::string shape_;
};

} // namespace loomglass::dumps
