#include "tests/support/threads.h"

#include "tests/support/target_jvm.h"

namespace loomglass::test {

const Thread& threadNamed(const Snapshot& snapshot, std::string_view name) {
    for (ThreadIndex index = 0; index < snapshot.threads.size(); ++index) {
        if (const Thread& thread = snapshot.threads[index];
            thread.id != 0 && snapshot.nameOf(thread) == name) {
            return thread;
        }
    }
    throw std::runtime_error("No thread is named " + std::string(name));
}

std::vector<std::string> framesOf(const Snapshot& snapshot, const Thread& thread) {
    std::vector<std::string> frames;
    for (const FrameId frame : snapshot.symbols.stack(thread.stack)) {
        frames.push_back(toString(snapshot.symbols.frame(frame)));
    }
    return frames;
}

SnapshotPtr refreshUntil(const SessionPtr& session,
                         const std::function<bool(const Snapshot&)>& fits) {
    SnapshotPtr snapshot;
    if (!waitUntil([&] { return fits(*(snapshot = refresh(session))); })) {
        throw std::runtime_error("No census showed what the test waits for.");
    }
    return snapshot;
}

} // namespace loomglass::test
