#include "app/cli/command.h"
#include "app/reports/trace_report.h"
#include "models/analysis/trace_replay.h"
#include "models/ports/traces.h"

namespace loomglass::cli {
namespace {

class TraceCommand : public Command {
public:
    Usage usage() override {
        Parameter thread = threadParameter(thread_);
        thread.required = false;
        return {"trace",
                "Follow one thread's calls, frame pops and yields",
                {pidParameter(pid_),
                 thread,
                 {"--method", &method_,
                  "In place of THREAD: the next thread to enter this method, until it returns",
                  "CLASS.NAME"},
                 {"--until-return", &untilReturn_,
                  "Only wait until THREAD's innermost frame of this method returns", "CLASS.NAME"},
                 {"--seconds", &seconds_, "End the trace after so long", "N"},
                 {"--max-events", &maxEvents_, "End the trace at this size", "N"},
                 {"--jdk", &jdk_, "Also print the JDK's calls to itself"}}};
    }

    int run(Console& console) override {
        if (thread_.empty() == method_.empty() || (thread_.empty() && !untilReturn_.empty())) {
            throw std::runtime_error(
                "Give either THREAD or --method; --until-return needs THREAD.");
        }
        const SessionPtr session = console.attach(pid_);
        auto& port = *session->port<TracePort>();
        const TraceId id =
            port.start(requestFor(*console.look(*session)), console.work("Starting"));
        console.note(statusSentence(traceOf(session->latest(), id)));

        // The agent ends the trace at its limits.
        constexpr double glance = 0.02;
        bool watching = true;
        while (watching && traceOf(session->latest(), id).underWay()) {
            watching = console.wait(glance, *session);
        }
        if (session->endReason().empty() && !watching) {
            port.stop(id, console.work("Collecting"));
        }
        const SnapshotPtr last = session->latest();
        const Trace& trace = traceOf(last, id);
        if (console.json()) {
            writeTraceJson(console.out(), last->symbols, trace);
        } else {
            writeTraceText(console.out(), last->symbols, trace, !jdk_);
        }
        if (trace.status == TraceStatus::Full) {
            console.warn("The trace was full before its time was up. --max-events allows more.");
        }
        return 0;
    }

private:
    static const Trace& traceOf(const SnapshotPtr& snapshot, TraceId id) {
        const Trace* trace = snapshot->traces ? snapshot->traces->find(id) : nullptr;
        if (trace == nullptr) {
            throw std::runtime_error("The trace's events did not arrive.");
        }
        return *trace;
    }

    TraceRequest requestFor(const Snapshot& snapshot) const {
        // The agent refuses far less than these, which only keep the conversions in range.
        const std::chrono::duration<double> seconds(std::min(seconds_, 1e9));
        TraceRequest request{
            .method = method_,
            .duration = std::chrono::duration_cast<Duration>(seconds),
            .maxEvents = static_cast<std::uint32_t>(std::min<std::int64_t>(maxEvents_, 1 << 30))};
        if (thread_.empty()) {
            return request;
        }
        const Thread& thread = findThread(snapshot, thread_);
        request.thread = thread.id;
        if (!untilReturn_.empty()) {
            const Stack stack = snapshot.symbols.stack(thread.stack);
            const auto frame = std::ranges::find(stack, untilReturn_, [&](FrameId id) {
                return methodName(snapshot.symbols.frame(id));
            });
            if (frame == stack.end()) {
                throw std::runtime_error("The thread's stack has no frame of " + untilReturn_ +
                                         ".");
            }
            request.method = untilReturn_;
            request.frameDepth = static_cast<std::uint32_t>(frame - stack.begin());
        }
        return request;
    }

    std::int64_t pid_ = 0;
    std::string thread_;
    std::string method_;
    std::string untilReturn_;
    double seconds_ = 5;
    std::int64_t maxEvents_ = TraceRequest().maxEvents;
    bool jdk_ = false;
};

} // namespace

CommandPtr makeTraceCommand() {
    return std::make_unique<TraceCommand>();
}

} // namespace loomglass::cli
