#include "models/analysis/call_tree.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <numeric>

namespace loomglass {
namespace {

/// Turns stacks into the labels of their nodes.
class LabelPaths {
public:
    LabelPaths(const Symbols& symbols, const CallTreeOptions& options,
               std::vector<CallTree::Label>& labels)
        : symbols_(symbols), options_(options), labels_(labels), byFrame_(symbols.frameCount()) {
        labels_ = {{"All"}, {"(no stack)", 0, true}, {"(outer frames cut)", 0, true}};
    }

    std::span<const std::uint32_t> of(const StackWeight& weighed) {
        const Stack stack = symbols_.stack(weighed.stack);
        path_.clear();
        if (stack.empty() || weighed.cut) {
            path_.push_back(stack.empty() ? noStack : cutFrames);
        }
        bool inJdk = false;
        for (std::size_t depth = stack.size(); depth-- > 0;) {
            const std::uint32_t label = labelOf(stack[depth]);
            if (std::exchange(inJdk, labels_[label].jdk) && inJdk && options_.foldJdk) {
                continue;
            }
            path_.push_back(label);
            if (options_.foldRecursion) {
                dropRepeat();
            }
        }
        if (options_.bottomUp) {
            std::ranges::reverse(path_);
        }
        return path_;
    }

private:
    static constexpr std::uint32_t noStack = 1;
    static constexpr std::uint32_t cutFrames = 2;
    static constexpr std::size_t longestRound = 8;

    std::uint32_t labelOf(FrameId id) {
        if (byFrame_[id] == 0) {
            const Frame& frame = symbols_.frame(id);
            std::string name = methodName(frame);
            const auto [entry, added] = byName_.emplace(name, labels_.size());
            if (added) {
                labels_.push_back({std::move(name), frame.className.rfind('.') + 1, isJdk(frame)});
            }
            byFrame_[id] = entry->second;
        }
        return byFrame_[id];
    }

    void dropRepeat() {
        for (std::size_t round = 1; round <= longestRound && 2 * round <= path_.size(); ++round) {
            if (std::equal(path_.rbegin(), path_.rbegin() + round, path_.rbegin() + round)) {
                path_.resize(path_.size() - round);
                return;
            }
        }
    }

    const Symbols& symbols_;
    CallTreeOptions options_;
    std::vector<CallTree::Label>& labels_;
    std::vector<std::uint32_t> byFrame_;
    boost::unordered_flat_map<std::string, std::uint32_t> byName_;
    std::vector<std::uint32_t> path_;
};

std::size_t endSlot(StackId stack, bool cut) {
    return std::size_t{stack} * 2 + (cut ? 1 : 0);
}

} // namespace

std::string methodName(const Frame& frame) {
    return std::string(frame.className).append(".").append(frame.method);
}

CallTree::CallTree(const Symbols& symbols, std::span<const StackWeight> stacks,
                   const CallTreeOptions& options, const Work& work)
    : nodes_(1), ends_(symbols.stackCount() * 2) {
    LabelPaths paths(symbols, options, labels_);
    boost::unordered_flat_map<std::uint64_t, NodeId> children;
    for (std::size_t i = 0; i < stacks.size(); ++i) {
        if (i % 4096 == 0) {
            work.advance(static_cast<double>(i) / static_cast<double>(stacks.size()));
        }
        NodeId at = root;
        for (const std::uint32_t label : paths.of(stacks[i])) {
            const auto [child, added] =
                children.emplace(std::uint64_t{at} << 32 | label, nodes_.size());
            if (added) {
                nodes_.push_back({.label = label, .parent = at, .depth = nodes_[at].depth + 1});
            }
            at = child->second;
        }
        nodes_[at].weight += stacks[i].weight;
        ends_[endSlot(stacks[i].stack, stacks[i].cut)] = at;
    }
    for (NodeId id = nodes_.size() - 1; id != root; --id) {
        nodes_[nodes_[id].parent].weight += nodes_[id].weight;
    }
    linkChildren();
}

void CallTree::linkChildren() {
    std::vector<std::vector<NodeId>> byLabel(labels_.size());
    for (NodeId id = 1; id < nodes_.size(); ++id) {
        byLabel[nodes_[id].label].push_back(id);
    }
    std::vector<std::uint32_t> lastFirst(labels_.size());
    std::iota(lastFirst.begin(), lastFirst.end(), 0);
    std::ranges::sort(lastFirst, std::greater{},
                      [&](std::uint32_t label) -> const auto& { return labels_[label].name; });
    for (const std::uint32_t label : lastFirst) {
        for (const NodeId id : byLabel[label]) {
            nodes_[id].nextSibling = std::exchange(nodes_[nodes_[id].parent].firstChild, id);
        }
    }
}

std::optional<CallTree::NodeId> CallTree::endOf(const Thread& thread) const {
    const std::size_t slot = endSlot(thread.stack, thread.stackCut);
    return slot < ends_.size() && ends_[slot] != root ? std::optional(ends_[slot]) : std::nullopt;
}

std::vector<bool> CallTree::subtree(NodeId top) const {
    std::vector<bool> inside(nodes_.size());
    for (NodeId id = top; id < nodes_.size(); ++id) {
        inside[id] = id == top || inside[nodes_[id].parent];
    }
    return inside;
}

CallTree::Matches CallTree::search(std::string_view text) const {
    Matches matches{std::vector<bool>(labels_.size())};
    for (std::size_t label = 1; label < labels_.size() && !text.empty(); ++label) {
        matches.labels[label] = boost::icontains(labels_[label].name, text);
    }
    std::vector<bool> counted(nodes_.size());
    for (NodeId id = 1; id < nodes_.size(); ++id) {
        const Node& node = nodes_[id];
        counted[id] = counted[node.parent] || matches.labels[node.label];
        matches.weight += counted[id] && !counted[node.parent] ? node.weight : 0;
    }
    return matches;
}

CallTree::NodeId CallTree::follow(const CallTree& other, NodeId node) const {
    std::vector<NodeId> path;
    for (; node != root; node = other[node].parent) {
        path.push_back(node);
    }
    NodeId at = root;
    for (; !path.empty(); path.pop_back()) {
        NodeId child = nodes_[at].firstChild;
        while (child != root && labelOf(child).name != other.labelOf(path.back()).name) {
            child = nodes_[child].nextSibling;
        }
        if (child == root) {
            break;
        }
        at = child;
    }
    return at;
}

} // namespace loomglass
