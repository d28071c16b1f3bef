#pragma once

#include "models/analysis/sorting.h"
#include "models/items/selection.h"
#include "models/ports/work.h"

#include <set>

namespace loomglass {

enum class OutlineMode : std::uint8_t { Groups, List, Containers };

/// A group or a container: a row that opens.
struct Branch {
    /// The same in every snapshot.
    std::uint64_t id = 0;
    /// Its own threads, in `Arrangement::members`.
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// With those of the branches inside it.
    std::uint32_t total = 0;
    std::uint32_t depth = 0;
    ContainerId container = 0;
    /// That of the thread which is unchanged for longest.
    Tick since = 0;
    /// If all of its own threads are of one kind.
    std::optional<ThreadKind> kind;
};

struct ThreadOrder {
    SortKeys keys;
    bool descending = false;
    /// If not, groups are in the order of their first threads.
    bool groupsBySize = false;
};

/// The threads of a view, sorted and gathered into branches.
struct Arrangement {
    ViewPtr view;
    OutlineMode mode = OutlineMode::Groups;
    std::vector<Branch> branches;
    std::vector<ThreadIndex> members;
};

/// `earlier` is null, or was made with the same mode and order.
Arrangement arrange(const ViewPtr& view, OutlineMode mode, const ThreadOrder& order,
                    const Arrangement* earlier, const Work& work);

/// Names the same row in every outline of one mode.
struct RowKey {
    std::uint64_t id = 0;
    bool branch = false;

    auto operator<=>(const RowKey&) const = default;
};

RowKey rowKeyOf(const Selection& selection);

struct OutlineRow {
    std::uint64_t id = 0;
    /// A position in `Arrangement::branches`, or a `ThreadIndex`.
    std::uint32_t index = 0;
    std::uint16_t depth = 0;
    bool branch = false;
    bool open = false;

    RowKey key() const { return {id, branch}; }
};

/// The rows of the Threads page, as one flat array.
struct Outline {
    std::shared_ptr<const Arrangement> arrangement;
    std::vector<OutlineRow> rows;

    const Snapshot& snapshot() const { return *arrangement->view->snapshot; }
    const Branch& branchOf(const OutlineRow& row) const { return arrangement->branches[row.index]; }
    bool isGroup(const OutlineRow& row) const {
        return row.branch && arrangement->mode == OutlineMode::Groups;
    }
    /// For a group, its first thread. A container may have none.
    const Thread& threadOf(const OutlineRow& row) const {
        return snapshot()
            .threads[row.branch ? arrangement->members[branchOf(row).first] : row.index];
    }

    /// The position of each key, or -1. One quick pass over the rows finds them all.
    std::vector<int> find(std::span<const RowKey> keys) const;
};

using OutlinePtr = std::shared_ptr<const Outline>;

/// `opened` holds branch ids.
Outline layOut(std::shared_ptr<const Arrangement> arrangement,
               const std::set<std::uint64_t>& opened);

} // namespace loomglass
