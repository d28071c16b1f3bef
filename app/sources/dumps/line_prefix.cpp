#include "app/sources/dumps/line_prefix.h"

#include "app/sources/dumps/words.h"

namespace loomglass::dumps {
namespace {

/// Takes a word, a run of blanks or one other character from `text`, and returns what stands for
/// it.
char takeShape(std::string_view& text) {
    const auto shapeOf = [](unsigned char c) {
        return static_cast<char>(std::isalnum(c) != 0 ? 'w' : std::isblank(c) != 0 ? ' ' : c);
    };
    const char shape = shapeOf(text.front());
    do {
        text.remove_prefix(1);
    } while ((shape == 'w' || shape == ' ') && !text.empty() && shapeOf(text.front()) == shape);
    return shape;
}

} // namespace

LinePrefix::LinePrefix(std::string_view example) {
    for (example = trimmed(example); !example.empty();) {
        shape_ += takeShape(example);
    }
}

std::string_view LinePrefix::strip(std::string_view line) const {
    std::string_view rest =
        empty() ? line : line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    for (const char shape : shape_) {
        if (rest.empty() || takeShape(rest) != shape) {
            return line;
        }
    }
    if (!empty()) {
        skipPrefix(rest, " ");
    }
    return rest;
}

} // namespace loomglass::dumps
