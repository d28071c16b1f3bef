#pragma once

#include "models/store/arena.h"
#include "models/store/column.h"
#include "models/store/ids.h"

#include <span>
#include <string>
#include <string_view>

namespace loomglass {

struct Frame {
    static constexpr std::int32_t unknownLine = -1;
    static constexpr std::int32_t nativeLine = -2;

    /// A binary name, such as `java.util.Map$Entry`.
    std::string_view className;
    std::string_view method;
    /// Empty if the class does not name its source file.
    std::string_view file;
    std::int32_t line = unknownLine;

    bool operator==(const Frame&) const = default;
};

/// As in a Java stack trace, without the module.
std::string toString(const Frame& frame);
bool isJdk(const Frame& frame);

/// Innermost frame first.
using Stack = std::span<const FrameId>;

/// The frames and stacks of a snapshot. Equal content has equal ids.
class Symbols {
public:
    const Frame& frame(FrameId id) const { return frames_[id]; }
    Stack stack(StackId id) const { return stacks_[id]; }
    std::size_t frameCount() const { return frames_.size(); }
    std::size_t stackCount() const { return stacks_.size(); }

    /// The innermost frame outside the JDK, else the innermost; null for the empty stack.
    const Frame* titleFrame(StackId id) const;

    std::size_t bytesApartFrom(const Symbols& other) const {
        return frames_.bytesApartFrom(other.frames_) + stacks_.bytesApartFrom(other.stacks_);
    }

private:
    friend class SymbolTable;

    Arena arena_;
    Column<Frame> frames_;
    Column<Stack> stacks_;
};

} // namespace loomglass
