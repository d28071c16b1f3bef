#pragma once

#include "models/items/thread_columns.h"

namespace loomglass {

struct ThreadTotals;

/// Mounts, time running, time waiting and start, for the Threads page.
std::vector<ThreadColumn> mountColumns();

/// Null if no mount of this thread has been recorded.
const ThreadTotals* totalsOf(const Snapshot& snapshot, const Thread& thread);

} // namespace loomglass
