#pragma once

#include "models/ports/session.h"

namespace loomglass {

/// Names an object within one session, without keeping it alive. 0 is none.
using ObjectHandle = std::uint64_t;

/// A local, a field or an element.
struct Variable {
    std::string name;
    /// As declared, such as `int` or `java.lang.String[]`.
    std::string type;
    /// As a debugger shows it. Empty if `unavailable` gives a reason.
    std::string value;
    /// A glimpse of what is inside, such as `size 3`.
    std::string summary;
    std::string unavailable;
    ObjectHandle object = 0;
    bool expandable = false;
    /// It stands for a collection's fields, not its elements.
    bool asFields = false;
    /// -1 unless it is a local.
    int slot = -1;
};

struct VariablePage {
    std::vector<Variable> variables;
    /// Where the next page starts; 0 after the last.
    std::uint32_t next = 0;
};

/// A frame of a stack that was seen earlier. The thread may have moved since.
struct FramePlace {
    /// Innermost first.
    int depth = 0;
    /// If it is not 0, the frame is found by its distance from the outermost.
    int stackSize = 0;
    /// If these are given, the frame must be of this method.
    std::string className;
    std::string method;

    static FramePlace in(const Snapshot& snapshot, const Thread& thread, std::uint32_t depth) {
        const Stack stack = snapshot.symbols.stack(thread.stack);
        const Frame& frame = snapshot.symbols.frame(stack[depth]);
        return {static_cast<int>(depth), thread.stackCut ? 0 : static_cast<int>(stack.size()),
                std::string(frame.className), std::string(frame.method)};
    }
    bool operator==(const FramePlace&) const = default;
};

struct FrameLocals {
    std::string className;
    std::string method;
    std::string file;
    std::int32_t line = Frame::unknownLine;
    /// Why it has no names, or no locals.
    std::string note;
    std::vector<Variable> variables;

    Frame frame() const { return {className, method, file, line}; }
};

struct StackLocals {
    std::vector<FrameLocals> frames;
    /// The task, the park blocker, scoped values and ThreadLocals.
    std::vector<Variable> context;
    /// What holds for all frames, such as why they have no primitives.
    std::string note;
};

/// A local's value in one thread, or why there is none.
struct ColumnCell {
    std::string text;
    bool available = true;

    auto operator<=>(const ColumnCell&) const = default;
};

/// Reads the locals of threads that the last census has met.
class LocalsPort : public Port {
public:
    /// One frame, or without a place all of them.
    virtual StackLocals read(ThreadId thread, const std::optional<FramePlace>& place,
                             const Work& work) = 0;
    /// The fields or elements of an expandable variable, as they are now.
    virtual VariablePage children(const Variable& parent, std::uint32_t first,
                                  const Work& work) = 0;
    /// Calls `onCell` for each thread in turn. `path` is a local's name, then names of fields.
    virtual void readColumn(std::span<const ThreadId> threads, const FramePlace& place,
                            const std::vector<std::string>& path, const Work& work,
                            const std::function<void(ThreadId, ColumnCell)>& onCell) = 0;
};

} // namespace loomglass
