#include "models/store/symbol_table.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass {
namespace {

struct FrameHash {
    std::size_t operator()(const Frame& frame) const {
        const std::hash<std::string_view> hash;
        return hash(frame.className) * 31 + hash(frame.method) + frame.line;
    }
};

std::string_view bytesOf(Stack stack) {
    return {reinterpret_cast<const char*>(stack.data()), stack.size_bytes()};
}

} // namespace

struct SymbolTable::Index {
    boost::unordered_flat_map<Frame, FrameId, FrameHash> frames;
    boost::unordered_flat_map<std::string_view, StackId, std::hash<std::string_view>> stacks;
};

SymbolTable::SymbolTable(Symbols& symbols) : symbols_(symbols), index_(std::make_unique<Index>()) {
    intern(Stack{});
}

SymbolTable::~SymbolTable() = default;

FrameId SymbolTable::intern(const Frame& frame) {
    if (const auto known = index_->frames.find(frame); known != index_->frames.end()) {
        return known->second;
    }
    Arena& arena = symbols_.arena_;
    const Frame kept{arena.keep(frame.className), arena.keep(frame.method), arena.keep(frame.file),
                     frame.line};
    const auto id = static_cast<FrameId>(symbols_.frameCount());
    symbols_.frames_.append(kept);
    frameRoles_.push_back(roleOf(kept));
    index_->frames.emplace(kept, id);
    return id;
}

StackId SymbolTable::intern(Stack stack) {
    if (const auto known = index_->stacks.find(bytesOf(stack)); known != index_->stacks.end()) {
        return known->second;
    }
    const Stack kept = symbols_.arena_.keep(stack);
    const auto id = static_cast<StackId>(symbols_.stackCount());
    symbols_.stacks_.append(kept);
    stackHints_.push_back(loomglass::hintOf(kept, frameRoles_));
    index_->stacks.emplace(bytesOf(kept), id);
    return id;
}

} // namespace loomglass
