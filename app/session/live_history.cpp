#include "app/session/live_history.h"

#include <fcntl.h>
#include <sys/mman.h>

namespace loomglass {

LiveHistory::LiveHistory(SourceKind source, std::int64_t pid)
    : LiveHistory(protocol::UniqueFd(protocol::checked(
                      ::memfd_create("loomglass-history", MFD_CLOEXEC), "memfd_create")),
                  source, pid) {}

// Gathering freely spares a command that takes one look from compressing anything.
LiveHistory::LiveHistory(protocol::UniqueFd memory, SourceKind source, std::int64_t pid)
    : writer_(protocol::UniqueFd(::fcntl(memory.get(), F_DUPFD_CLOEXEC, 0)),
              {.limit = streamLimit, .gather = streamLimit}),
      player_(std::move(memory), source, pid) {}

bool LiveHistory::keep(const protocol::Message& message) {
    if (isCumulative(message)) {
        return false;
    }
    lastKept_ = writer_.send(message);
    return writer_.takeKeyframeWish();
}

void LiveHistory::add(SnapshotPtr snapshot) {
    const protocol::MessageNumber firstKept = writer_.status().firstKept;
    const std::scoped_lock lock(mutex_);
    index_.add(*snapshot, lastKept_);
    index_.forgetBefore(firstKept);
    newest_.add(std::move(snapshot));
}

SnapshotPtr LiveHistory::latest() const {
    const std::scoped_lock lock(mutex_);
    return newest_.latest();
}

std::vector<Moment> LiveHistory::moments() const {
    const std::scoped_lock lock(mutex_);
    return index_.moments();
}

SnapshotPtr LiveHistory::at(WallTime time, const Work& work) {
    std::unique_lock lock(mutex_);
    SnapshotPtr nearest = newest_.at(time);
    if (!nearest || nearest->time == index_.at(time).moment.time) {
        return nearest;
    }
    const Bookmark mark = index_.at(time);
    lock.unlock();

    const auto keyframe = writer_.keyframeBefore(mark.message);
    const std::scoped_lock playing(playerMutex_);
    player_.adopt(latest()->symbols);
    const SnapshotPtr decoded = keyframe ? player_.seek(*keyframe, mark, work) : nullptr;
    return decoded ? decoded : nearest;
}

} // namespace loomglass
