#pragma once

#include "models/ports/locals.h"

#include <map>

namespace loomglass {

/// A local across threads: which threads have each value.
class ColumnTally {
public:
    struct Row {
        ColumnCell cell;
        std::vector<ThreadId> threads;
    };

    void add(ThreadId thread, ColumnCell cell) { threads_[std::move(cell)].push_back(thread); }

    /// The most common value first.
    std::vector<Row> rows() const;

private:
    std::map<ColumnCell, std::vector<ThreadId>> threads_;
};

/// The threads that have the same stack and state as `member`.
std::vector<ThreadId> threadsLike(const Snapshot& snapshot, std::span<const ThreadIndex> among,
                                  const Thread& member);

} // namespace loomglass
