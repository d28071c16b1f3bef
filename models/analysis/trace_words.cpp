#include "models/analysis/site_ranking.h"
#include "models/analysis/trace_replay.h"
#include "models/store/figures.h"

#include <fmt/core.h>

namespace loomglass {

std::string_view nameOf(TraceStep::Kind kind) {
    constexpr std::array<std::string_view, 5> names{"enter", "pop", "yield", "resume", "pin"};
    return names[static_cast<std::size_t>(kind)];
}

std::string detailOf(const Symbols& symbols, const TraceReplay& replay, const TraceStep& step) {
    const auto after = [](std::optional<Duration> time) {
        return time ? " after " + formatDuration(*time) : "";
    };
    if (step.derived) {
        return "derived";
    }
    if (step.raw) {
        return "raw continuation" + after(step.away);
    }
    switch (step.kind) {
    case TraceStep::Kind::Enter:
        break;
    case TraceStep::Kind::Pop: {
        const Call& call = replay.calls[*step.call];
        return (call.outcome == Call::Outcome::Threw ? "threw" : "returned") +
               after(call.duration());
    }
    case TraceStep::Kind::Yield:
        return std::string(causeOf(symbols, {step.stack, step.reason}));
    case TraceStep::Kind::Resume:
        return fmt::format("on carrier #{}{}", step.carrier, after(step.away));
    case TraceStep::Kind::Pin:
        return fmt::format("{}, keeping carrier #{}", causeOf(symbols, {step.stack, step.reason}),
                           step.carrier);
    }
    return {};
}

std::string statusSentence(const Trace& trace) {
    const std::string time = formatDuration(trace.until - trace.from);
    switch (trace.status) {
    case TraceStatus::AwaitingEntry:
        return fmt::format("Waiting for a thread to enter {}.", trace.method);
    case TraceStatus::Running:
        return trace.watchesFrame ? fmt::format("Waiting for {} to return.", trace.method)
                                  : "Tracing.";
    case TraceStatus::TimeIsUp:
        return trace.watchesFrame
                   ? fmt::format("{} had not returned after {}.", trace.method, time)
                   : fmt::format("The trace ended at its time limit, after {}.", time);
    case TraceStatus::Full:
        return fmt::format("The trace ended at its size limit, after {}.", time);
    case TraceStatus::Stopped:
        return fmt::format("The trace was stopped after {}.", time);
    case TraceStatus::ThreadEnded:
        return fmt::format("The thread ended after {}.", time);
    case TraceStatus::Returned:
        return fmt::format("{} returned after {}.", trace.method, time);
    case TraceStatus::Threw:
        return fmt::format("{} threw after {}.", trace.method, time);
    case TraceStatus::Popped:
        return fmt::format("{} returned or threw within {} (derived).", trace.method, time);
    case TraceStatus::NeverEntered:
        return fmt::format("No thread entered {} within {}.", trace.method, time);
    case TraceStatus::JvmEnded:
        break;
    }
    return fmt::format("The JVM exited after {}.", time);
}

} // namespace loomglass
