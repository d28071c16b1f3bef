#pragma once

#include "models/store/snapshot.h"

#include <functional>

namespace loomglass {

/// Gives each of the threads a number to sort by, so that sorting compares no text.
using SortKeys =
    std::function<std::vector<std::uint64_t>(const Snapshot&, std::span<const ThreadIndex>)>;

SortKeys byNumber(std::function<std::uint64_t(const Snapshot&, const Thread&)> numberOf);
/// A number at the end counts by its value, so "worker-9" comes before "worker-10".
SortKeys byText(std::function<std::string_view(const Snapshot&, const Thread&)> textOf);
/// By the simple class name, method and line of the stack's title frame.
SortKeys byTitleFrame();

/// Threads with equal keys are in order of id, whichever the direction.
std::vector<ThreadIndex> sortThreads(const Snapshot& snapshot, std::span<const ThreadIndex> threads,
                                     const SortKeys& keysOf, bool descending);

} // namespace loomglass
