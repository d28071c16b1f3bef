#pragma once

#include "models/store/heap.h"

namespace loomglass {

enum class RootKind : std::uint8_t {
    Stack,
    ThreadLocal,
    Thread,
    StaticField,
    Class,
    JniGlobal,
    Other
};
inline constexpr std::array<std::string_view, 7> rootKindNames{
    "stack", "thread-local", "thread", "static-field", "class", "jni-global", "other"};

inline std::string_view nameOf(RootKind kind) {
    return rootKindNames[static_cast<std::size_t>(kind)];
}

/// The subject's objects that were first reached through one object that a slot refers to.
struct HeapShare {
    std::int64_t count = 0;
    std::int64_t bytes = 0;
};

struct StackHolder {
    static constexpr std::int32_t noSlot = -1;

    ThreadId thread = 0;
    /// Positions in `Holders::frames` and `Holders::shares`. Slots with the same object have the
    /// same share.
    std::uint32_t frame = 0;
    std::uint32_t share = 0;
    /// `noSlot` for a reference of native or compiled code.
    std::int32_t slot = noSlot;
};

struct RootHolder {
    RootKind kind = RootKind::Other;
    /// The static field or the ThreadLocal; else empty.
    std::string name;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
};

/// Who holds the objects of a class or a tag set.
struct Holders {
    std::string subject;
    HeapPause pause;
    /// Those of its objects that a root reaches.
    std::vector<ClassCount> classes;
    /// As in a stack trace.
    std::vector<std::string> frames;
    std::vector<HeapShare> shares;
    std::vector<StackHolder> stacks;
    /// All but stacks, most objects first.
    std::vector<RootHolder> roots;
};

struct PathStep {
    /// How the step before refers to this object: `.next` or `[3]`. Empty for the first.
    std::string link;
    std::string className;
    /// Steps that are left out before this one.
    std::uint64_t skipped = 0;
};

/// A chain of references from a root to an object.
struct RootPath {
    HeapPause pause;
    RootKind kind = RootKind::Other;
    /// The static field, the class or the frame; may be empty.
    std::string name;
    /// For a stack.
    ThreadId thread = 0;
    std::int32_t slot = StackHolder::noSlot;
    /// Empty if no root reaches the object.
    std::vector<PathStep> steps;
};

} // namespace loomglass
