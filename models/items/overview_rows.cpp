#include "models/items/overview_rows.h"

#include "models/analysis/wait_words.h"

#include <QRegularExpression>

namespace loomglass {
namespace {

/// An idle carrier has no thread, and so no state to paint.
class CarrierModel : public TableModel<CarrierRow> {
public:
    using TableModel::TableModel;

    QVariant data(const QModelIndex& index, int role) const override {
        const bool idle = index.isValid() && at(index.row()).idle;
        return idle && role == StateRole ? QVariant() : TableModel::data(index, role);
    }
};

} // namespace

std::vector<CarrierRow> carrierRows(const Diagnosis& diagnosis) {
    const WaitGraph& graph = *diagnosis.graph;
    const Snapshot& snapshot = graph.snapshot();
    std::vector<CarrierRow> rows;
    for (const Carrier& carrier : snapshot.carriers) {
        const auto self = graph.indexOf(carrier.id);
        CarrierRow row{.name = self ? threadTitle(snapshot, snapshot.threads[*self]) : "unknown",
                       .cpuTime = carrier.cpuTime,
                       .id = carrier.id};
        row.name.remove(QRegularExpression("^ForkJoinPool-\\d+-"));
        const auto index = graph.indexOf(carrier.mounted);
        if (index && graph.carrierUnder(*index) == &carrier) {
            const Thread& thread = snapshot.threads[*index];
            row.thread = thread.id;
            row.threadName = threadTitle(snapshot, thread);
            row.state = thread.state;
            row.mountedFor = snapshot.age(carrier.mountedSince);
            row.doing = stackTitle(snapshot.symbols, thread.stack);
            if (thread.state == ThreadState::Pinned) {
                const auto frame = pinOf(graph, *index).frame;
                row.doing = dotted({frame ? shortName(snapshot.symbols.frame(*frame)) : row.doing,
                                    oneLine(pinWords(graph, *index))});
            }
        } else if (carrier.mounted != 0
                       ? !index
                       : !self || snapshot.threads[*self].state == ThreadState::Unknown) {
            row.threadName = "not listed";
        } else {
            row.idle = true;
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

TableModel<CarrierRow>* carrierModel(QObject* parent) {
    using Row = const CarrierRow&;
    return new CarrierModel(
        {{.title = "Carrier", .text = &CarrierRow::name},
         {.title = "State",
          .text = [](Row row) { return row.idle ? "idle" : toQString(nameOf(row.state)); },
          .state = &CarrierRow::state,
          .dim = &CarrierRow::idle},
         {.title = "Thread",
          .text = &CarrierRow::threadName,
          .dim = [](Row row) { return row.thread == 0; }},
         {.title = "Where", .text = &CarrierRow::doing, .code = true},
         {.title = "Mounted",
          .text =
              [](Row row) {
                  return row.mountedFor.count() > 0 ? durationText(row.mountedFor) : "";
              },
          .number = [](Row row) { return row.mountedFor.count(); },
          .explanation = "For how long every look has found this thread on it."},
         {.title = "CPU",
          .text = [](Row row) { return row.cpuTime ? durationText(*row.cpuTime) : "unknown"; },
          .number = [](Row row) { return row.cpuTime.value_or(Duration()).count(); },
          .explanation = "The CPU time that the carrier has used since it started."}},
        parent, [](Row row) { return QString::number(row.id != 0 ? row.id : row.thread); });
}

ViewSummary summarise(const View& view) {
    constexpr std::size_t mostGroups = 8;
    const Snapshot& snapshot = *view.snapshot;
    ViewSummary summary;
    std::vector<ThreadIndex> grouped;
    for (const ThreadIndex index : view.threads) {
        const Thread& thread = snapshot.threads[index];
        if (thread.kind == ThreadKind::Virtual) {
            ++summary.states[static_cast<std::size_t>(thread.state)];
        }
        // Carriers have rows of their own, and the JVM's threads without frames say nothing.
        if (thread.kind == ThreadKind::Virtual ||
            (thread.kind == ThreadKind::Platform && thread.stack != 0)) {
            grouped.push_back(index);
        }
    }
    const Grouping grouping = groupThreads(snapshot, grouped);
    for (const Group& group :
         std::span(grouping.groups).first(std::min(mostGroups, grouping.groups.size()))) {
        const Frame* frame = snapshot.symbols.titleFrame(group.key.stack);
        summary.largest.push_back({group, group.count / static_cast<double>(view.threads.size()),
                                   stackTitle(snapshot.symbols, group.key.stack),
                                   frame != nullptr ? placeOf(*frame) : QString()});
    }
    return summary;
}

TableModel<GroupRow>* groupModel(QObject* parent, const std::function<Badge(GroupKey)>& badge) {
    using Row = const GroupRow&;
    return new TableModel<GroupRow>(
        {{.title = "Threads",
          .text = [](Row row) { return countText(row.group.count); },
          .number = [](Row row) { return row.group.count; },
          .share = &GroupRow::share},
         {.title = "State",
          .text = [](Row row) { return toQString(nameOf(row.group.key.state)); },
          .state = [](Row row) { return row.group.key.state; }},
         {.title = "Where",
          .text = &GroupRow::title,
          .tooltip = [](Row row) { return dotted({row.title, row.place}); },
          .code = true},
         {.title = "Finding",
          .text = [badge](Row row) { return badge(row.group.key).text; },
          .tooltip = [badge](Row row) { return badge(row.group.key).tooltip; },
          .badge = [badge](Row row) { return badge(row.group.key).tone; }}},
        parent, [](Row row) {
            return QString::number(row.group.key.stack) + toQString(nameOf(row.group.key.state));
        });
}

} // namespace loomglass
