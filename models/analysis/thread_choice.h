#pragma once

#include "models/analysis/filter.h"

namespace loomglass {

/// Which threads to take from any snapshot: those that fit a filter and, if there is a list of ids,
/// are on it.
struct ThreadChoice {
    Filter filter;
    /// In rising order.
    std::optional<std::vector<ThreadId>> ids;

    bool takesAll() const { return filter.empty() && !ids; }

    std::vector<ThreadIndex> select(const Snapshot& snapshot) const {
        std::vector<ThreadIndex> threads = filter.select(snapshot);
        std::erase_if(threads, [&](ThreadIndex index) {
            return ids && !std::ranges::binary_search(*ids, snapshot.threads[index].id);
        });
        return threads;
    }
};

} // namespace loomglass
