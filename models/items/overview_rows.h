#pragma once

#include "models/findings/diagnosis.h"
#include "models/items/selection.h"
#include "models/items/table_model.h"

namespace loomglass {

struct CarrierRow {
    QString name;
    /// The thread on it; 0 if it is idle.
    ThreadId thread = 0;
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
/// `badge` gives the word for a group's finding, if it has one.
TableModel<GroupRow>* groupModel(QObject* parent, const std::function<QString(GroupKey)>& badge);

} // namespace loomglass
