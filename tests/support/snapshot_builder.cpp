#include "tests/support/snapshot_builder.h"

#include <sstream>

namespace loomglass::test {

StackId SnapshotBuilder::stack(std::string_view frames) {
    std::vector<FrameId> ids;
    std::istringstream words{std::string(frames)};
    for (std::string word; words >> word;) {
        const std::size_t colon = word.find(':');
        const std::string name = word.substr(0, colon);
        const std::string className = name.substr(0, name.rfind('.'));
        const std::string file = className.substr(className.rfind('.') + 1) + ".java";
        const int line = colon == std::string::npos ? 1 : std::stoi(word.substr(colon + 1));
        ids.push_back(store_.symbols().intern(
            Frame{className, std::string_view(name).substr(className.size() + 1), file, line}));
    }
    return store_.symbols().intern(ids);
}

ThreadId SnapshotBuilder::add(std::string_view name, ThreadState state, std::string_view frames,
                              Thread base) {
    base.id = ++lastId_;
    base.name = store_.addText(name);
    base.state = state;
    base.stack = stack(frames);
    store_.add(base);
    return base.id;
}

} // namespace loomglass::test
