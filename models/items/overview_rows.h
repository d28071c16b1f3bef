#pragma once

#include "models/findings/diagnosis.h"
#include "models/items/selection.h"
#include "models/items/table_model.h"

namespace loomglass {

struct CarrierRow {
    QString name;
    /// The thread on it; 0 if there is none, or the source does not list it.
    ThreadId thread = 0;
    bool idle = false;
    QString threadName;
    ThreadState state = ThreadState::Unknown;
    /// Where that thread is, and what pins it.
    QString doing;
    Duration mountedFor{};
    std::optional<Duration> cpuTime;
    ThreadId id = 0;
};

std::vector<CarrierRow> carrierRows(const Diagnosis& diagnosis);
TableModel<CarrierRow>* carrierModel(QObject* parent);

struct GroupRow {
    Group group;
    /// Of all threads on show.
    double share = 0;
    QString title;
    QString place;
};

/// What the Overview shows of the threads that pass the filter.
struct ViewSummary {
    /// Of virtual threads.
    StateCounts states{};
    std::vector<GroupRow> largest;
};

ViewSummary summarise(const View& view);
/// `badge` gives that of a group's finding, or an empty one.
TableModel<GroupRow>* groupModel(QObject* parent, const std::function<Badge(GroupKey)>& badge);

} // namespace loomglass
