#include "models/analysis/column_tally.h"

#include "models/analysis/groups.h"

#include <algorithm>

namespace loomglass {

std::vector<ColumnTally::Row> ColumnTally::rows() const {
    std::vector<Row> rows;
    rows.reserve(threads_.size());
    for (const auto& [cell, threads] : threads_) {
        rows.push_back({cell, threads});
    }
    std::ranges::sort(rows, [](const Row& a, const Row& b) {
        return a.threads.size() != b.threads.size() ? a.threads.size() > b.threads.size()
                                                    : a.cell < b.cell;
    });
    return rows;
}

std::vector<ThreadId> threadsLike(const Snapshot& snapshot, std::span<const ThreadIndex> among,
                                  const Thread& member) {
    std::vector<ThreadId> ids;
    for (const ThreadIndex index : among) {
        if (const Thread& thread = snapshot.threads[index];
            groupKeyOf(thread) == groupKeyOf(member)) {
            ids.push_back(thread.id);
        }
    }
    return ids;
}

} // namespace loomglass
