#pragma once

#include "models/analysis/stack_weights.h"

namespace loomglass {

struct CallTreeOptions {
    /// Starts from the innermost frames.
    bool bottomUp = false;
    /// Of each run of JDK frames, keeps the outermost: the one that was called.
    bool foldJdk = false;
    /// Keeps one round of frames that repeat.
    bool foldRecursion = false;

    bool operator==(const CallTreeOptions&) const = default;
};

/// `java.util.Map$Entry.getKey`
std::string methodName(const Frame& frame);

/// Stacks merged by method.
class CallTree {
public:
    /// A parent's is lower than its children's.
    using NodeId = std::uint32_t;
    static constexpr NodeId root = 0;

    struct Label {
        /// A `methodName`, or a remark in brackets.
        std::string name;
        /// Where the class's own name starts.
        std::size_t packageLength = 0;
        bool jdk = false;
    };

    struct Node {
        std::uint32_t label = 0;
        NodeId parent = root;
        /// Children are in the order of their names, so a refresh keeps them in place. 0 is none.
        NodeId firstChild = 0;
        NodeId nextSibling = 0;
        std::uint32_t depth = 0;
        std::int64_t weight = 0;
    };

    struct Matches {
        /// By label.
        std::vector<bool> labels;
        /// Of the stacks that have a matching frame.
        std::int64_t weight = 0;
    };

    CallTree(const Symbols& symbols, std::span<const StackWeight> stacks,
             const CallTreeOptions& options, const Work& work = {});

    std::size_t size() const { return nodes_.size(); }
    const Node& operator[](NodeId id) const { return nodes_[id]; }
    const Label& labelOf(NodeId id) const { return labels_[nodes_[id].label]; }

    /// Where this thread's stack ends; nothing if it is not in the tree.
    std::optional<NodeId> endOf(const Thread& thread) const;
    /// For each node, whether it is `top` or lies under it.
    std::vector<bool> subtree(NodeId top) const;
    /// Names that hold `text`, whatever its case.
    Matches search(std::string_view text) const;
    /// The node that has the path of `node` in `other`, or as much of that path as there is.
    NodeId follow(const CallTree& other, NodeId node) const;

private:
    void linkChildren();

    std::vector<Label> labels_;
    std::vector<Node> nodes_;
    /// By twice the stack's id, plus 1 if it is cut; the root for a stack that is not here.
    std::vector<NodeId> ends_;
};

} // namespace loomglass
