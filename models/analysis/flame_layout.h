#pragma once

#include "models/analysis/call_tree.h"

namespace loomglass {

/// A node's place in its row, which is its depth.
struct FlameBox {
    CallTree::NodeId node = CallTree::root;
    double left = 0;
    double width = 0;
};

/// `zoom` and its ancestors take the whole width. Boxes narrower than `narrowest` are left out, so
/// the time that this takes hardly depends on the size of the tree.
std::vector<FlameBox> layOutFlame(const CallTree& tree, CallTree::NodeId zoom, double width,
                                  double narrowest);

} // namespace loomglass
