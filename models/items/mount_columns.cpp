#include "models/items/mount_columns.h"

#include "models/items/text.h"
#include "models/store/yields.h"

namespace loomglass {
namespace {

ThreadColumn totalsColumn(QString title, const QString& explanation,
                          std::int64_t (*numberOf)(const ThreadTotals&),
                          QString (*textOf)(const ThreadTotals&)) {
    return {std::move(title),
            explanation + " It counts only while yields are recorded without a gap.",
            96,
            true,
            [textOf](const Snapshot& snapshot, const Thread& thread) {
                const ThreadTotals* totals = totalsOf(snapshot, thread);
                return totals ? textOf(*totals) : QString();
            },
            byNumber([numberOf](const Snapshot& snapshot, const Thread& thread) {
                const ThreadTotals* totals = totalsOf(snapshot, thread);
                return totals ? numberOf(*totals) + 1 : 0;
            })};
}

} // namespace

const ThreadTotals* totalsOf(const Snapshot& snapshot, const Thread& thread) {
    return snapshot.yields ? snapshot.yields->totalsOf(thread.id) : nullptr;
}

std::vector<ThreadColumn> mountColumns() {
    using T = const ThreadTotals&;
    return {
        totalsColumn(
            "Mounts", "How often the thread got a carrier.",
            [](T t) { return std::int64_t{t.mounts}; }, [](T t) { return countText(t.mounts); }),
        totalsColumn(
            "Running", "The thread's time on carriers.", [](T t) { return t.running.count(); },
            [](T t) { return durationText(t.running); }),
        totalsColumn(
            "Waiting", "Its time off carriers, from its first recorded mount on.",
            [](T t) { return t.waiting.count(); }, [](T t) { return durationText(t.waiting); }),
        totalsColumn(
            "Started", "When the thread first ran.",
            [](T t) { return t.started ? t.first.time_since_epoch().count() : 0; },
            [](T t) { return t.started ? clockText(t.first) : QString(); }),
    };
}

} // namespace loomglass
