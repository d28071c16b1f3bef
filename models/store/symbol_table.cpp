#include "models/store/symbol_table.h"

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

namespace loomglass {
namespace {

struct FrameHash {
    std::size_t operator()(const Frame& frame) const {
        const std::hash<std::string_view> hash;
        return boost::hash_value(std::array{hash(frame.className), hash(frame.method),
                                            hash(frame.file),
                                            static_cast<std::size_t>(frame.line)});
    }
};

/// It carries its hash, so that a growing table need not read every stack again.
struct HashedStack {
    explicit HashedStack(Stack stack)
        : bytes(reinterpret_cast<const char*>(stack.data()), stack.size_bytes()) {}

    std::string_view bytes;
    std::size_t hash = std::hash<std::string_view>()(bytes);

    bool operator==(const HashedStack& other) const {
        return hash == other.hash && bytes == other.bytes;
    }
    friend std::size_t hash_value(const HashedStack& stack) { return stack.hash; }
};

} // namespace

struct SymbolTable::Index {
    boost::unordered_flat_map<Frame, FrameId, FrameHash> frames;
    boost::unordered_flat_map<HashedStack, StackId> stacks;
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
    HashedStack key(stack);
    if (const auto known = index_->stacks.find(key); known != index_->stacks.end()) {
        return known->second;
    }
    const Stack kept = symbols_.arena_.keep(stack);
    const auto id = static_cast<StackId>(symbols_.stackCount());
    symbols_.stacks_.append(kept);
    stackHints_.push_back(loomglass::hintOf(kept, frameRoles_));
    key.bytes = {reinterpret_cast<const char*>(kept.data()), kept.size_bytes()};
    index_->stacks.emplace(key, id);
    return id;
}

} // namespace loomglass
