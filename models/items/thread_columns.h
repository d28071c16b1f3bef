#pragma once

#include "models/analysis/groups.h"
#include "models/analysis/sorting.h"

#include <QString>

namespace loomglass {

/// A column of the Threads page.
struct ThreadColumn {
    QString title;
    /// For the header's tooltip.
    QString explanation;
    int width = 100;
    /// Right-aligned, and sorted largest first.
    bool figure = false;
    /// Asked on the GUI thread for each row that is painted, so it must be quick.
    std::function<QString(const Snapshot&, const Thread&)> text;
    /// Runs off the GUI thread.
    SortKeys keys;
    /// If it is given, the column also shows among groups from the start.
    std::function<QString(const Snapshot&, GroupKey)> groupText;
};

/// The positions of the columns that `standardThreadColumns` gives.
enum StandardColumn : int {
    NameColumn,
    CountColumn,
    StateColumn,
    WhereColumn,
    UnchangedColumn,
    IdColumn,
    KindColumn,
    CarrierColumn,
    ContainerColumn,
    FirstSeenColumn
};

std::vector<ThreadColumn> standardThreadColumns();

/// The thread at the other end: a virtual thread's carrier, or what a carrier carries; else 0.
ThreadId mountPartner(const Snapshot& snapshot, const Thread& thread);
/// How long ago `then` was; empty if the thread has been seen only once since.
QString ageText(const Snapshot& snapshot, Tick then);
QString containerTitle(const Snapshot& snapshot, ContainerId container);

} // namespace loomglass
