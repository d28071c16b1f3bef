#pragma once

#include "models/analysis/call_tree.h"
#include "models/store/traces.h"

#include <optional>

namespace loomglass {

/// One frame's life, as far as a trace saw it.
struct Call {
    enum class Outcome : std::uint8_t { Open, Returned, Threw, Popped };

    /// Only of a call whose entry and pop the JVM told.
    std::optional<Duration> duration() const {
        const bool told = entered && (outcome == Outcome::Returned || outcome == Outcome::Threw);
        return told ? std::optional(end - start) : std::nullopt;
    }

    FrameId frame = 0;
    /// At first, the frames below it, and those of them that show while JDK frames are folded.
    std::uint32_t depth = 0;
    std::uint32_t foldedDepth = 0;
    /// If not `entered`, when it was first seen; if `Popped`, when it was first missed.
    WallTime start;
    WallTime end;
    bool entered = false;
    Outcome outcome = Outcome::Open;
    /// A JDK frame that another JDK frame has called, or that lies below all application frames.
    bool folds = false;
};

/// A time that a call spent at one depth. In a raw continuation it has one for each run, and a
/// frozen one for each time between.
struct CallBar {
    std::uint32_t call = 0;
    std::uint32_t depth = 0;
    std::uint32_t foldedDepth = 0;
    bool frozen = false;
    WallTime start;
    WallTime end;
};

/// A line of a trace's list.
struct TraceStep {
    enum class Kind : std::uint8_t { Enter, Pop, Yield, Resume, Pin };

    Kind kind = Kind::Enter;
    WallTime time;
    /// What was entered or popped; else the innermost call that shows while JDK frames are folded.
    std::optional<std::uint32_t> call;
    /// It follows from two stacks, and happened at some time between them.
    bool derived = false;
    /// Of a `jdk.internal.vm.Continuation` that the thread runs, and not of the thread.
    bool raw = false;
    /// For yields, resumes and pins.
    YieldReason reason = YieldReason::Park;
    StackId stack = 0;
    /// 0 in a platform thread.
    ThreadId carrier = 0;
    /// For a resume, how long the frames were suspended, if that is known.
    std::optional<Duration> away;
};

/// A time in which a virtual thread was on one carrier, or on none.
struct Stretch {
    WallTime start;
    WallTime end;
    /// 0 while it is suspended.
    ThreadId carrier = 0;
    /// Of the yield that began a suspension, if the trace has it.
    std::optional<std::uint32_t> step;
};

/// A trace as calls. A yield pops nothing: its frames are suspended, and live on.
struct TraceReplay {
    /// By their start.
    std::vector<Call> calls;
    std::vector<TraceStep> steps;
    /// Of a virtual thread, back to back.
    std::vector<Stretch> stretches;
    /// Those that are not frozen are by their start.
    std::vector<CallBar> bars;

    bool folds(const TraceStep& step) const {
        return step.kind <= TraceStep::Kind::Pop && calls[*step.call].folds;
    }
};

/// Takes time in proportion to the trace's events and the frames of its stacks.
TraceReplay replay(const Symbols& symbols, const Trace& trace);

/// "enter", "pop", "yield", "resume" or "pin"
std::string_view nameOf(TraceStep::Kind kind);
/// "returned after 3 ms", "sleep on carrier #31": what a step's kind and method leave unsaid.
std::string detailOf(const Symbols& symbols, const TraceReplay& replay, const TraceStep& step);
/// A sentence on whether it runs, or why it ended.
std::string statusSentence(const Trace& trace);

} // namespace loomglass
