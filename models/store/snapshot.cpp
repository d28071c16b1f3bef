#include "models/store/snapshot.h"

namespace loomglass {

std::optional<ThreadIndex> Snapshot::find(ThreadId id) const {
    for (ThreadIndex index = 0; id != 0 && index < threads.size(); ++index) {
        if (threads[index].id == id) {
            return index;
        }
    }
    return std::nullopt;
}

const Carrier* Snapshot::carrierOf(const Thread& thread) const {
    using enum ThreadState;
    if (thread.state == New || thread.state == Queued || thread.state == Lock ||
        thread.state == Sleep || thread.state == Wait) {
        return nullptr;
    }
    const auto carrier = std::ranges::find(carriers, thread.id, &Carrier::mounted);
    return carrier == carriers.end() ? nullptr : &*carrier;
}

} // namespace loomglass
