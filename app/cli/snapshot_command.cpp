#include "app/cli/command.h"
#include "app/reports/snapshot_report.h"

namespace loomglass::cli {
namespace {

class SnapshotCommand : public Command {
public:
    Usage usage() override {
        return {"snapshot",
                "Print every thread, grouped by stack and state",
                {{"TARGET", &targets_,
                  "A pid, a recording, or JDK thread dumps of one process; - is standard input", "",
                  true},
                 {"--top", &top_, "Print only the N largest groups", "N"},
                 {"--threads", &threads_, "List the threads of each group"},
                 {"--filter", &filter_, "Keep the threads that fit, as in 'state:lock frame:Pool'",
                  "EXPR"},
                 {"--find-unlisted", &findUnlisted_,
                  "Walk the heap, which pauses the JVM, for threads that it does not list"}}};
    }

    int run(Console& console) override {
        const SnapshotReportOptions options{Filter(filter_), static_cast<std::size_t>(top_),
                                            threads_};
        const SessionPtr session = console.open(targets_);
        SnapshotPtr snapshot = console.look(*session);
        auto* census = session->port<CensusPort>();
        if (census && snapshot->census.unlisted > 0 && findUnlisted_) {
            snapshot = census->findUnlisted(console.work("Walking the heap"));
        }

        const SnapshotReport report(*snapshot, options);
        for (const std::string& caveat : report.caveats()) {
            console.warn(caveat);
        }
        if (census && snapshot->census.unlisted > 0 && !findUnlisted_) {
            console.note("--find-unlisted finds them with a heap walk, which pauses the JVM.");
        }
        if (console.json()) {
            report.writeJson(console.out());
        } else {
            report.writeText(console.out());
        }
        return 0;
    }

private:
    std::vector<std::string> targets_;
    std::int64_t top_ = 0;
    bool threads_ = false;
    std::string filter_;
    bool findUnlisted_ = false;
};

} // namespace

CommandPtr makeSnapshotCommand() {
    return std::make_unique<SnapshotCommand>();
}

} // namespace loomglass::cli
