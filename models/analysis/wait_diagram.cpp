#include "models/analysis/wait_diagram.h"

#include "models/analysis/wait_words.h"
#include "models/store/figures.h"

#include <bitset>
#include <map>

namespace loomglass {
namespace {

using DiagramNode = WaitDiagram::Node;

class DiagramBuilder {
public:
    explicit DiagramBuilder(const WaitGraph& graph) : graph_(graph), snapshot_(graph.snapshot()) {}

    void add(ThreadIndex index) {
        const Thread& thread = snapshot_.threads[index];
        // A thread that others wait for has edges of its own, so it is like no other.
        const bool awaited =
            !graph_.heldBy(index).empty() ||
            (needsCarrier(thread) && thread.waitsOn != 0 && successorOf(thread.waitsOn) == index);
        const bool starved = needsCarrier(thread) && !awaited;
        const Likeness likeness{awaited ? thread.id : 0, starved ? 0 : thread.waitsOn,
                                starved ? ThreadState::Queued : thread.state,
                                thread.waitsOn == 0 && !starved ? thread.stack : 0};
        auto lot = lots_.find(likeness);
        if (lot == lots_.end()) {
            // Its resource and the carriers may each need a node too.
            if (diagram_.nodes.size() + 3 > WaitDiagram::maxNodes) {
                ++diagram_.omitted;
                return;
            }
            lot = lots_.emplace(likeness, addNode({.state = thread.state})).first;
            linkWait(lot->second, thread);
        }
        diagram_.nodes[lot->second].threads.push_back(index);
    }

    WaitDiagram finish() {
        for (const auto& [likeness, node] : lots_) {
            describeThreads(diagram_.nodes[node]);
            linkHoldings(node);
        }
        for (WaitDiagram::Edge& edge : diagram_.edges) {
            if (edge.label.empty()) {
                const DiagramNode& from = diagram_.nodes[edge.from];
                const bool one = from.threads.size() == 1;
                edge.label = edge.to == carriers_ ? (one ? "needs" : "need")
                                                  : (one ? "waits for" : "wait for");
            }
        }
        return std::move(diagram_);
    }

private:
    using Likeness = std::tuple<ThreadId, ResourceId, ThreadState, StackId>;

    std::size_t addNode(DiagramNode node) {
        diagram_.nodes.push_back(std::move(node));
        return diagram_.nodes.size() - 1;
    }

    /// The woken thread that a resource without a holder is kept for.
    std::optional<ThreadIndex> successorOf(ResourceId resource) {
        const auto [entry, isNew] = successors_.try_emplace(resource);
        if (isNew && graph_.holdersOf(resource).empty() && graph_.waitersOf(resource).size() > 1) {
            entry->second = graph_.nextFor(resource);
        }
        return entry->second;
    }

    void linkWait(std::size_t node, const Thread& thread) {
        if (needsCarrier(thread)) {
            if (!carriers_) {
                carriers_ =
                    addNode({.shape = WaitDiagram::Shape::Carriers,
                             .title = formatCount(graph_.carrierCount(), "carrier"),
                             .detail = formatCount(std::ssize(graph_.mounted())) + " occupied"});
            }
            diagram_.edges.push_back({node, *carriers_});
        } else if (thread.waitsOn != 0) {
            const auto [entry, isNew] = resources_.try_emplace(thread.waitsOn);
            if (isNew) {
                entry->second =
                    addNode({.shape = WaitDiagram::Shape::Resource,
                             .title = capitalised(resourceWords(graph_, thread.waitsOn)),
                             .detail = statusWords(graph_, thread.waitsOn)});
            }
            diagram_.edges.push_back({node, entry->second});
        }
    }

    void linkHoldings(std::size_t node) {
        const ThreadIndex first = diagram_.nodes[node].threads.front();
        const Thread& thread = snapshot_.threads[first];
        for (const auto& [resource, from] : resources_) {
            if (std::ranges::count(graph_.holdersOf(resource), first) > 0) {
                const ResourceKind kind = snapshot_.resources[resource].kind;
                const bool run = kind == ResourceKind::ClassInit || kind == ResourceKind::Future;
                diagram_.edges.push_back({from, node,
                                          kind == ResourceKind::Join ? "up to"
                                          : run                      ? "run by"
                                                                     : "held by"});
            } else if (needsCarrier(thread) && successorOf(resource) == first) {
                diagram_.edges.push_back({from, node, "goes to"});
            }
        }
        if (carriers_ && std::ranges::count(graph_.mounted(), first) > 0) {
            diagram_.edges.push_back(
                {*carriers_, node, thread.state == ThreadState::Pinned ? "pinned by" : "kept by"});
        }
    }

    void describeThreads(DiagramNode& node) const {
        node.title = capitalised(threadWords(snapshot_, node.threads));
        const StackId stack = snapshot_.threads[node.threads.front()].stack;
        const auto site = siteOf(snapshot_.symbols, stack);
        const bool oneSite = std::ranges::all_of(node.threads, [&](ThreadIndex index) {
            const StackId other = snapshot_.threads[index].stack;
            return other == stack || siteOf(snapshot_.symbols, other) == site;
        });
        node.detail = !oneSite ? "at several frames"
                      : site   ? frameWords(snapshot_.symbols.frame(*site))
                               : "no frames yet";
    }

    const WaitGraph& graph_;
    const Snapshot& snapshot_;
    WaitDiagram diagram_;
    std::map<Likeness, std::size_t> lots_;
    std::map<ResourceId, std::size_t> resources_;
    boost::unordered_flat_map<ResourceId, std::optional<ThreadIndex>> successors_;
    std::optional<std::size_t> carriers_;
};

void markCycles(WaitDiagram& diagram) {
    std::array<std::bitset<WaitDiagram::maxNodes>, WaitDiagram::maxNodes> reaches;
    for (std::size_t pass = 0; pass < diagram.nodes.size(); ++pass) {
        for (const WaitDiagram::Edge& edge : diagram.edges) {
            reaches[edge.from].set(edge.to) |= reaches[edge.to];
        }
    }
    for (WaitDiagram::Edge& edge : diagram.edges) {
        edge.inCycle = reaches[edge.to].test(edge.from);
    }
}

/// The first cycle, or the first node's chain of waits, goes along the top row and back along the
/// second, like a ring. Every other node goes to the nearest free cell by a neighbour.
void layOut(WaitDiagram& diagram) {
    constexpr int maxColumns = 3;
    const auto& edges = diagram.edges;
    const auto cyclic = std::ranges::find(edges, true, &WaitDiagram::Edge::inCycle);
    const bool ring = cyclic != edges.end();
    std::vector<std::size_t> order{ring ? cyclic->from : 0};
    const auto placed = [&](std::size_t node) { return std::ranges::count(order, node) > 0; };
    for (auto next = edges.begin(); next != edges.end();) {
        const bool follows =
            next->from == order.back() && next->inCycle == ring && !placed(next->to);
        if (follows) {
            order.push_back(next->to);
        }
        next = follows ? edges.begin() : next + 1;
    }
    const int length = static_cast<int>(order.size());
    const int width = std::min(maxColumns, ring && length > 2 ? (length + 1) / 2 : length);
    std::map<std::pair<int, int>, std::size_t> taken;
    const auto put = [&](std::size_t node, int row, int column) {
        taken[{row, column}] = node;
        diagram.nodes[node].row = row;
        diagram.nodes[node].column = column;
        diagram.rows = std::max(diagram.rows, row + 1);
        diagram.columns = std::max(diagram.columns, column + 1);
    };
    for (int i = 0; i < length; ++i) {
        put(order[i], i / width, i / width % 2 == 0 ? i % width : width - 1 - i % width);
    }

    while (order.size() < diagram.nodes.size()) {
        const auto link = std::ranges::find_if(
            edges, [&](auto& edge) { return placed(edge.from) != placed(edge.to); });
        std::size_t node = 0;
        std::pair<int, int> near{diagram.rows, 0};
        if (link == edges.end()) {
            for (; placed(node); ++node) {
            }
        } else {
            node = placed(link->from) ? link->to : link->from;
            const DiagramNode& neighbour = diagram.nodes[link->from + link->to - node];
            near = {neighbour.row, neighbour.column};
        }
        std::tuple best{std::numeric_limits<int>::max(), 0, 0};
        for (int row = 0; row <= diagram.rows; ++row) {
            for (int column = 0; column < maxColumns; ++column) {
                const int down = row - near.first;
                const int across = column - near.second;
                if (!taken.contains({row, column})) {
                    best = std::min(best, {down * down + across * across, row, column});
                }
            }
        }
        put(node, std::get<1>(best), std::get<2>(best));
        order.push_back(node);
    }
}

} // namespace

WaitDiagram diagramOf(const WaitGraph& graph, std::span<const ThreadIndex> threads) {
    DiagramBuilder builder(graph);
    for (const ThreadIndex index : threads) {
        builder.add(index);
    }
    WaitDiagram diagram = builder.finish();
    if (!diagram.nodes.empty()) {
        markCycles(diagram);
        layOut(diagram);
    }
    return diagram;
}

} // namespace loomglass
