#include "app/reports/export_formats.h"
#include "app/reports/terminal_text.h"
#include "models/analysis/call_tree.h"

#include <ostream>

namespace loomglass {

void writeFoldedStacks(std::ostream& out, const ExportRequest& request, const Work& work) {
    const Snapshot& snapshot = *request.snapshot;
    const CallTree tree(snapshot.symbols, weighByThreads(snapshot, request.choice.select(snapshot)),
                        {}, work);
    std::string line;
    std::vector<std::size_t> lengthAtDepth{0};
    for (CallTree::NodeId id = tree[CallTree::root].firstChild; id != CallTree::root;) {
        const CallTree::Node& node = tree[id];
        std::string name = terminalText(tree.labelOf(id).name);
        std::ranges::replace(name, ';', ':');
        lengthAtDepth.resize(node.depth);
        line.resize(lengthAtDepth.back());
        line.append(node.depth > 1 ? ";" : "").append(name);
        lengthAtDepth.push_back(line.size());

        std::int64_t endingHere = node.weight;
        for (auto child = node.firstChild; child != 0; child = tree[child].nextSibling) {
            endingHere -= tree[child].weight;
        }
        if (endingHere > 0) {
            work.advance(1);
            out << line << ' ' << endingHere << '\n';
        }

        if (node.firstChild != 0) {
            id = node.firstChild;
            continue;
        }
        while (id != CallTree::root && tree[id].nextSibling == 0) {
            id = tree[id].parent;
        }
        id = tree[id].nextSibling;
    }
}

} // namespace loomglass
