#include "tests/fuzz/examination.h"

#include "app/reports/diff_report.h"
#include "app/reports/export_formats.h"
#include "app/reports/findings_report.h"
#include "app/reports/heap_report.h"
#include "app/reports/snapshot_report.h"
#include "app/reports/terminal_text.h"
#include "app/reports/trace_report.h"
#include "app/reports/yields_report.h"
#include "models/analysis/container_tree.h"
#include "models/analysis/flame_layout.h"
#include "models/analysis/sorting.h"
#include "models/analysis/timeline.h"
#include "models/analysis/wait_diagram.h"
#include "models/analysis/wait_lists.h"
#include "tests/fuzz/target.h"

#include <boost/json/parse.hpp>

#include <sstream>

namespace loomglass::fuzz {
namespace {

class ExaminedSession : public Session {
public:
    explicit ExaminedSession(const History& history) : history_(history) {}

    SnapshotPtr latest() const override { return history_.latest(); }
    std::vector<Moment> moments() const override { return history_.moments(); }
    SnapshotPtr at(WallTime time, const Work&) const override { return history_.at(time); }
    std::string endReason() const override { return {}; }
    std::vector<std::string> warnings() const override { return {}; }
    void onChange(std::function<void()>) override {}

private:
    const History& history_;
};

using Writer = std::function<void(std::ostream&)>;

std::string outputOf(const Writer& write) {
    std::ostringstream out;
    write(out);
    return out.str();
}

void requireSafeText(const Writer& write) {
    const std::string text = outputOf(write);
    require(terminalLines(text) == text, "text is UTF-8 without control characters");
}

void requireJson(const Writer& write) {
    boost::json::error_code error;
    boost::json::parse(outputOf(write), error);
    require(!error, "JSON is valid");
}

/// A column's last page has room past its end, so a sanitizer would miss these.
void checkIds(const Snapshot& snapshot) {
    decltype(snapshot.kindCounts) kinds{};
    snapshot.forEachThread([&](ThreadIndex, const Thread& thread) {
        ++kinds.at(static_cast<std::size_t>(thread.kind));
        require(thread.stack < snapshot.symbols.stackCount() &&
                    thread.name < snapshot.texts.size() &&
                    thread.container < snapshot.containers.size() &&
                    thread.waitsOn < snapshot.resources.size(),
                "a thread's ids point somewhere");
    });
    require(kinds == snapshot.kindCounts, "the counts are those of the threads");
}

void analyseThreads(const Session& session, const Snapshot& snapshot,
                    std::span<const ThreadIndex> all) {
    require(groupThreads(snapshot, all).members.size() == all.size(), "groups hold every thread");
    require(containerTree(snapshot, all).members.size() == all.size(),
            "containers hold every thread");
    sortThreads(snapshot, all, byTitleFrame(), false);
    sortThreads(snapshot, all, byText(&Snapshot::nameOf), true);
    const auto looks = looksUpTo(session, session.moments().front().time, session.latest(), 4, {});
    for (const auto& weights :
         {weighByThreads(snapshot, all), weighByTime(looks, {}, Weight::TimeWaiting, {})}) {
        const bool fold = all.size() % 2 == 0;
        layOutFlame(CallTree(snapshot.symbols, weights, {fold, fold, fold}), CallTree::root, 800,
                    1);
    }
}

void analyseWaits(const WaitGraph& graph, std::span<const ThreadIndex> all) {
    diagramOf(graph, all);
    for (const ContendedResource& each : contendedResources(graph, all, 4)) {
        diagramOf(graph, threadsAround(graph, each.resource));
    }
    for (const ThreadIndex thread : all) {
        linksOf(graph, thread);
    }
}

void examineYields(const SnapshotPtr& snapshot) {
    const YieldsReport report(*snapshot, 4);
    requireSafeText([&](auto& out) { report.writeText(out); });
    requireJson([&](auto& out) { report.writeJson(out); });
    const Timeline timeline(snapshot);
    const Duration length = std::max(timeline.until() - timeline.from(), Duration(1000));
    timeline.sum(timeline.from(), timeline.until());
    layOutLane(timeline.laneOf(1), timeline.from(), length, 100);
    for (const TimelineLane& lane : timeline.lanes()) {
        for (const TimelinePiece& piece : layOutLane(lane, timeline.from(), length, 100)) {
            timeline.sampleIn(piece.span, SampleKind::Leaving);
        }
    }
}

void examineTraces(const Snapshot& snapshot) {
    for (const Trace& trace : snapshot.traces->all) {
        requireSafeText([&](auto& out) { writeTraceText(out, snapshot.symbols, trace, true); });
        requireJson([&](auto& out) { writeTraceJson(out, snapshot.symbols, trace); });
    }
}

template <class... Answer>
void reportOnHeap(const Answer&... answer) {
    requireSafeText([&](auto& out) { HeapReport(out, false, 0).write(answer...); });
    requireJson([&](auto& out) { HeapReport(out, true, 0).write(answer...); });
}

void examineHeap(const HeapFacts& heap) {
    for (const auto& count : heap.counts) {
        reportOnHeap(*count);
    }
    if (heap.sets) {
        reportOnHeap(*heap.sets);
    }
}

} // namespace

void examine(const History& history) {
    const auto session = std::make_shared<ExaminedSession>(history);
    const SnapshotPtr snapshot = history.latest();
    checkIds(*snapshot);
    const std::vector<ThreadIndex> all = Filter().select(*snapshot);
    analyseThreads(*session, *snapshot, all);

    if (snapshot->yields) {
        examineYields(snapshot);
    }
    if (snapshot->traces) {
        examineTraces(*snapshot);
    }
    if (snapshot->heap) {
        examineHeap(*snapshot->heap);
    }

    const Diagnosis diagnosis = diagnose(*session, snapshot);
    analyseWaits(*diagnosis.graph, all);
    requireSafeText([&](auto& out) { writeFindingsText(diagnosis, out); });
    requireJson([&](auto& out) { writeFindingsJson(diagnosis, out); });

    const SnapshotReport report(*snapshot, {Filter("-container:zzz -zzz"), 0, true});
    requireSafeText([&](auto& out) { report.writeText(out); });
    requireJson([&](auto& out) { report.writeJson(out); });

    const Diff diff = diffSnapshots(history.at(WallTime::min()), snapshot, {}, true);
    requireSafeText([&](auto& out) { writeDiffText(out, diff, 4); });
    requireJson([&](auto& out) { writeDiffJson(out, diff, 4); });

    const ExportRequest request{.session = session, .snapshot = snapshot};
    requireJson([&](auto& out) { writeJdkJson(out, request, {}); });
    requireJson([&](auto& out) { writePerfettoTrace(out, request, {}); });
    requireSafeText([&](auto& out) { writeFoldedStacks(out, request, {}); });
    require(outputOf([&](auto& out) { writeHtmlReport(out, request, {}); }).find("<b>\\u001b") ==
                std::string::npos,
            "a name is no markup");
}

} // namespace loomglass::fuzz
