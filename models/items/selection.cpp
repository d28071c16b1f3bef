#include "models/items/selection.h"

namespace loomglass {

Subject lookUp(const View& view, const Selection& selection) {
    const Snapshot& snapshot = *view.snapshot;
    if (!selection.group) {
        const auto index = snapshot.find(selection.thread);
        return index ? Subject{view.snapshot, snapshot.threads[*index], false, 1} : Subject{};
    }
    Subject subject{view.snapshot, {}, true};
    for (const ThreadIndex index : view.threads) {
        const Thread& thread = snapshot.threads[index];
        if (groupKeyOf(thread) != *selection.group) {
            continue;
        }
        const bool first = subject.count++ == 0;
        if (first || snapshot.age(thread.since) > snapshot.age(subject.thread.since)) {
            subject.thread = thread;
        }
    }
    return subject.count > 0 ? subject : Subject{};
}

} // namespace loomglass
