#pragma once

#include "models/analysis/thread_choice.h"
#include "models/items/workspace.h"

namespace loomglass {

/// The threads that the window is narrowed to, in a form that a job can apply to other snapshots.
class ThreadScope {
public:
    explicit ThreadScope(const Workspace& workspace)
        : view_(workspace.view()),
          filter_(workspace.filter()),
          picked_(!workspace.threadSetLabel().isEmpty()) {}

    const View& view() const { return *view_; }

    /// Takes time, so it is for a job.
    ThreadChoice choice() const {
        ThreadChoice choice{filter_};
        if (picked_) {
            std::vector<ThreadId> ids = idsOf(*view_->snapshot, view_->threads);
            std::ranges::sort(ids);
            choice.ids = std::move(ids);
        }
        return choice;
    }

    static std::vector<ThreadId> idsOf(const Snapshot& snapshot,
                                       std::span<const ThreadIndex> threads) {
        std::vector<ThreadId> ids(threads.size());
        std::ranges::transform(threads, ids.begin(),
                               [&](ThreadIndex index) { return snapshot.threads[index].id; });
        return ids;
    }

private:
    ViewPtr view_;
    Filter filter_;
    bool picked_;
};

} // namespace loomglass
