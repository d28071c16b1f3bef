#include "app/cli/command.h"
#include "app/reports/findings_report.h"
#include "models/analysis/heap_rollup.h"
#include "models/ports/heap.h"
#include "models/ports/yields.h"
#include "models/store/yields.h"

namespace loomglass::cli {
namespace {

/// The JVM keeps about 500 bytes for each thread that runs while yields are recorded.
constexpr std::size_t mostRecordedThreads = 100'000;

class DiagnoseCommand : public Command {
public:
    Usage usage() override {
        return {
            "diagnose",
            "Say why a JVM is stuck or slow; the exit code is 1 on a critical finding",
            {targetParameter(target_),
             {"--seconds", &seconds_, "Watch a running JVM for so long", "N"},
             {"--heap", &heap_, "Also walk the heap for ThreadLocal bloat; this pauses the JVM"}}};
    }

    int run(Console& console) override {
        const SessionPtr session = console.open(target_);
        if (heap_) {
            walkHeap(console, *session);
        }
        SnapshotPtr snapshot = console.look(*session);
        if (session->port<CensusPort>() != nullptr) {
            snapshot = watch(console, *session, std::move(snapshot));
            snapshot = heap_ ? snapshot : withoutHeap(*snapshot);
        }
        const Diagnosis diagnosis = diagnose(*session, snapshot, console.work("Analysing"));
        for (const std::string& limit : snapshot->target.limits) {
            console.warn(limit);
        }
        if (diagnosis.tooEarly) {
            console.warn("The JVM was watched for under a second, which is too short to tell a "
                         "hang from a passing wait.");
        }
        if (console.json()) {
            writeFindingsJson(diagnosis, console.out());
        } else {
            writeFindingsText(diagnosis, console.out());
        }
        return diagnosis.critical() ? 1 : 0;
    }

private:
    /// Comes before the watch, so that the pause is not taken for a stall.
    static void walkHeap(Console& console, const Session& session) {
        if (auto* heap = session.port<HeapPort>()) {
            const HoldersResult walk = heap->findHolders({}, console.work("Walking the heap"));
            console.note(describePause(walk.memory.pause));
        } else {
            console.warn(
                "--heap needs a running JVM. A recording has only the walks made during it.");
        }
    }

    /// The agent keeps its last walk, which may be from long before this command.
    static SnapshotPtr withoutHeap(Snapshot snapshot) {
        snapshot.heap = nullptr;
        return std::make_shared<const Snapshot>(std::move(snapshot));
    }

    /// Gives the last look, which is the last before the JVM ended if it did.
    SnapshotPtr watch(Console& console, const Session& session, SnapshotPtr look) const {
        using Seconds = std::chrono::duration<double>;
        const auto end = std::chrono::steady_clock::now() + Seconds(seconds_);
        YieldsPort::Hold recording = session.port<YieldsPort>()->hold();
        // Even where one census takes all of the time, growth and stalls need three looks.
        for (int looks = 1; looks < 3 || std::chrono::steady_clock::now() < end; ++looks) {
            const double left = Seconds(end - std::chrono::steady_clock::now()).count();
            const double pause = std::max(0.25, Seconds(look->census.wallTime).count());
            if (!console.wait(std::clamp(left, 0.01, pause), session)) {
                break;
            }
            try {
                look = console.look(session);
            } catch (const std::exception&) {
                if (session.endReason().empty()) {
                    throw;
                }
                break;
            }
            if (look->yields && look->yields->totals->size() > mostRecordedThreads) {
                console.warn("Over 100,000 threads have run, so yields are no longer recorded, to "
                             "spare the JVM's memory. A yield-spin may go unnoticed.");
                recording.reset();
            }
        }
        if (const std::string reason = session.endReason(); !reason.empty()) {
            console.warn(reason);
        }
        return look;
    }

    std::string target_;
    double seconds_ = 2;
    bool heap_ = false;
};

} // namespace

CommandPtr makeDiagnoseCommand() {
    return std::make_unique<DiagnoseCommand>();
}

} // namespace loomglass::cli
