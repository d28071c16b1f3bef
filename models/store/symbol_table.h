#pragma once

#include "models/store/states.h"
#include "models/store/symbols.h"

namespace loomglass {

/// Fills a `Symbols`, giving each distinct frame and stack one id.
class SymbolTable {
public:
    explicit SymbolTable(Symbols& symbols);
    ~SymbolTable();

    /// Both copy what they are given.
    FrameId intern(const Frame& frame);
    StackId intern(Stack stack);

    WaitHint hintOf(StackId stack) const { return stackHints_[stack]; }

private:
    struct Index;

    Symbols& symbols_;
    std::unique_ptr<Index> index_;
    std::vector<FrameRole> frameRoles_;
    std::vector<WaitHint> stackHints_;
};

} // namespace loomglass
