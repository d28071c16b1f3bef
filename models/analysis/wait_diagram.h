#pragma once

#include "models/analysis/wait_graph.h"

namespace loomglass {

/// A part of the wait graph that is small enough to draw, laid out on a grid.
struct WaitDiagram {
    static constexpr std::size_t maxNodes = 16;

    enum class Shape : std::uint8_t { Threads, Resource, Carriers };

    struct Node {
        Shape shape = Shape::Threads;
        std::string title;
        std::string detail;
        /// Like threads are one node, which has the state of the first.
        ThreadState state = ThreadState::Unknown;
        std::vector<ThreadIndex> threads;
        /// No two nodes share a cell.
        int column = 0;
        int row = 0;
    };

    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        std::string_view label;
        bool inCycle = false;
    };

    std::vector<Node> nodes;
    std::vector<Edge> edges;
    int columns = 0;
    int rows = 0;
    /// Threads that there was no room for.
    std::size_t omitted = 0;
};

/// Those that come first in `threads` are the first to get a node. Takes linear time.
WaitDiagram diagramOf(const WaitGraph& graph, std::span<const ThreadIndex> threads);

} // namespace loomglass
