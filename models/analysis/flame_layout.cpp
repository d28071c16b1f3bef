#include "models/analysis/flame_layout.h"

namespace loomglass {

std::vector<FlameBox> layOutFlame(const CallTree& tree, CallTree::NodeId zoom, double width,
                                  double narrowest) {
    if (tree[zoom].weight == 0) {
        return {};
    }
    std::vector<FlameBox> boxes(tree[zoom].depth + 1, {CallTree::root, 0, width});
    for (CallTree::NodeId id = zoom; id != CallTree::root; id = tree[id].parent) {
        boxes[tree[id].depth].node = id;
    }
    const double scale = width / static_cast<double>(tree[zoom].weight);
    for (std::size_t next = boxes.size() - 1; next < boxes.size(); ++next) {
        double left = boxes[next].left;
        for (auto child = tree[boxes[next].node].firstChild; child != CallTree::root;
             child = tree[child].nextSibling) {
            const double childWidth = static_cast<double>(tree[child].weight) * scale;
            if (childWidth >= narrowest) {
                boxes.push_back({child, left, childWidth});
            }
            left += childWidth;
        }
    }
    return boxes;
}

} // namespace loomglass
