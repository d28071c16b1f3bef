#include "app/reports/trace_report.h"

#include "app/reports/json_writer.h"
#include "app/reports/rendered_frames.h"
#include "app/reports/terminal_text.h"
#include "models/analysis/site_ranking.h"
#include "models/analysis/trace_replay.h"

#include <fmt/core.h>

#include <ostream>

namespace loomglass {

void writeTraceText(std::ostream& out, const Symbols& symbols, const Trace& trace, bool folded) {
    // Deeper calls stay at this indent, so that the text grows no faster than the trace.
    constexpr std::size_t deepest = 40;
    const TraceReplay calls = replay(symbols, trace);
    RenderedFrames frames(symbols, terminalText);
    if (trace.thread != 0) {
        out << fmt::format("Thread #{} {}\n", trace.thread, terminalText(trace.threadName));
    }
    if (!trace.exact) {
        out << "The JVM is not in full mode, so calls are derived from the stacks at yields.\n";
    }
    for (const TraceStep& step : calls.steps) {
        if (folded && calls.folds(step)) {
            continue;
        }
        const Call* call = step.call ? &calls.calls[*step.call] : nullptr;
        const std::size_t depth = call == nullptr ? 0 : folded ? call->foldedDepth : call->depth;
        const std::string detail = detailOf(symbols, calls, step);
        out << fmt::format(
            "{:12.3f} ms  {:6}  {:{}}{}{}\n",
            std::chrono::duration<double, std::milli>(step.time - trace.from).count(),
            nameOf(step.kind), "", 2 * std::min(depth, deepest),
            call == nullptr ? "" : terminalText(methodName(symbols.frame(call->frame))),
            detail.empty() ? "" : "  (" + detail + ")");
        for (const FrameId frame : symbols.stack(trace.exact ? 0 : step.stack)) {
            if (!folded || !isJdk(symbols.frame(frame))) {
                out << fmt::format("{:29}at {}\n", "", frames[frame]);
            }
        }
    }
    out << terminalText(statusSentence(trace)) << '\n';
}

void writeTraceJson(std::ostream& out, const Symbols& symbols, const Trace& trace) {
    const TraceReplay calls = replay(symbols, trace);
    RenderedFrames frames(symbols, JsonWriter::quote);
    JsonWriter json(out);
    const auto writeStep = [&](const TraceStep& step) {
        const Call* call = step.call ? &calls.calls[*step.call] : nullptr;
        const bool pops = step.kind == TraceStep::Kind::Pop;
        json.field("type", nameOf(step.kind));
        json.field("time", (step.time - trace.from).count());
        json.field("method", call == nullptr ? "" : methodName(symbols.frame(call->frame)));
        json.field("exception", pops && call->outcome == Call::Outcome::Threw);
        json.field("derived", step.derived);
        if (const auto duration = pops ? call->duration() : step.away) {
            json.field("duration", duration->count());
        }
        if (step.carrier != 0) {
            json.field("carrier", step.carrier);
        }
        if (step.raw) {
            json.field("raw", true);
        }
        if (step.stack != 0) {
            json.field("reason", causeOf(symbols, {step.stack, step.reason}));
            json.array("frames", [&] {
                for (const FrameId frame : symbols.stack(step.stack)) {
                    json.literal(frames[frame]);
                }
            });
        }
    };
    json.object([&] {
        json.field("thread", trace.thread);
        json.field("name", trace.threadName);
        json.field("exact", trace.exact);
        json.field("status", statusSentence(trace));
        for (const bool pins : {false, true}) {
            json.array(pins ? "pins" : "events", [&] {
                for (const TraceStep& step : calls.steps) {
                    if ((step.kind == TraceStep::Kind::Pin) == pins) {
                        json.object([&] { writeStep(step); });
                    }
                }
            });
        }
    });
}

} // namespace loomglass
