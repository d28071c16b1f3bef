#include "models/analysis/trace_replay.h"

#include <map>
#include <utility>

namespace loomglass {
namespace {

bool isSameMethod(const Frame& one, const Frame& other) {
    return one.method == other.method && one.className == other.className;
}

bool runsContinuation(const Frame& frame) {
    return frame.method == "run" && frame.className == "jdk.internal.vm.Continuation";
}

/// These switch events off and on, so that the JVM tells only one of their two ends.
bool isEventSwitch(const Frame& frame) {
    return frame.method.starts_with("notifyJvmti") && frame.className == "java.lang.VirtualThread";
}

/// Keeps the thread's stack as the events change it.
class TraceReplayer {
public:
    TraceReplayer(const Symbols& symbols, const Trace& trace)
        : symbols_(symbols), trace_(trace), derives_(!trace.exact || trace.watchesFrame) {}

    TraceReplay run() {
        for (std::size_t i = 0; i < trace_.events.size(); ++i) {
            const TraceEvent& event = trace_.events[i];
            now_ = event.time;
            const bool refused =
                i + 1 < trace_.events.size() && trace_.events[i + 1].kind == TraceEventKind::Pinned;
            apply(event, refused);
            first_ = false;
        }
        now_ = trace_.until;
        for (const auto& [id, continuation] : frozen_) {
            noteFrozen(continuation);
        }
        if (!out_.stretches.empty()) {
            out_.stretches.back().end = now_;
        }
        return std::move(out_);
    }

private:
    using Kind = TraceStep::Kind;

    struct Live {
        std::uint32_t call = 0;
        /// With the line at which it was last seen.
        FrameId frame = 0;
        std::size_t bar = 0;
    };
    struct FrozenFrames {
        std::vector<Live> frames;
        WallTime since;
    };

    void apply(const TraceEvent& event, bool refused) {
        const Stack stack = symbols_.stack(event.stack);
        const bool shown = !stack.empty() && !isEventSwitch(symbols_.frame(stack.front()));
        switch (event.kind) {
        case TraceEventKind::Enter:
            return shown ? push(stack.front(), true, true) : void();
        case TraceEventKind::Return:
            return shown ? leave(stack.front(), Call::Outcome::Returned) : void();
        case TraceEventKind::Throw:
            return shown ? leave(stack.front(), Call::Outcome::Threw) : void();
        case TraceEventKind::Seen:
            if (first_ && event.subject >= 0) {
                beginStretch(event.subject);
            }
            return match(stack, derives_ && !first_);
        case TraceEventKind::Yield:
            return yield(event, refused);
        case TraceEventKind::Resume:
            return resume(event.subject);
        case TraceEventKind::RawYield:
            return freeze(event.subject);
        case TraceEventKind::RawResume:
            return thaw(event.subject);
        case TraceEventKind::End:
            return popDownTo(0, derives_);
        case TraceEventKind::Pinned:
            return;
        }
    }

    const Frame& frameAt(std::size_t height) const { return symbols_.frame(live_[height].frame); }

    TraceStep& step(Kind kind, std::optional<std::uint32_t> call) {
        return out_.steps.emplace_back(
            TraceStep{.kind = kind, .time = now_, .call = call, .carrier = carrier_});
    }

    std::optional<std::uint32_t> innermostOwnCall() const {
        const auto own = std::ranges::find_if(live_.rbegin(), live_.rend(), [&](const Live& each) {
            return !isJdk(symbols_.frame(each.frame));
        });
        return live_.empty() ? std::nullopt
                             : std::optional((own != live_.rend() ? *own : live_.back()).call);
    }

    void raise(std::uint32_t call, FrameId frame) {
        CallBar bar{.call = call,
                    .depth = static_cast<std::uint32_t>(live_.size()),
                    .start = now_,
                    .end = trace_.until};
        if (!live_.empty()) {
            const Live& caller = live_.back();
            bar.foldedDepth =
                out_.bars[caller.bar].foldedDepth + (out_.calls[caller.call].folds ? 0 : 1);
        }
        live_.push_back({call, frame, out_.bars.size()});
        out_.bars.push_back(bar);
    }

    void push(FrameId frame, bool entered, bool listed) {
        const bool folds =
            isJdk(symbols_.frame(frame)) && (live_.empty() || isJdk(frameAt(live_.size() - 1)));
        raise(static_cast<std::uint32_t>(out_.calls.size()), frame);
        const CallBar& bar = out_.bars.back();
        out_.calls.push_back({frame, bar.depth, bar.foldedDepth, now_, trace_.until, entered,
                              Call::Outcome::Open, folds});
        if (listed) {
            step(Kind::Enter, live_.back().call).derived = !entered;
        }
    }

    void pop(Call::Outcome outcome, bool listed) {
        Call& call = out_.calls[live_.back().call];
        call.end = out_.bars[live_.back().bar].end = now_;
        call.outcome = outcome;
        if (listed) {
            step(Kind::Pop, live_.back().call).derived = outcome == Call::Outcome::Popped;
        }
        live_.pop_back();
    }

    void popDownTo(std::size_t height, bool listed) {
        while (live_.size() > height) {
            pop(Call::Outcome::Popped, listed);
        }
    }

    /// How many frames there are up to the innermost one that fits; 0 if there is none.
    template <class Fits>
    std::size_t heightOf(Fits fits) const {
        std::size_t height = live_.size();
        while (height > 0 && !fits(frameAt(height - 1))) {
            --height;
        }
        return height;
    }

    void leave(FrameId id, Call::Outcome outcome) {
        const Frame& frame = symbols_.frame(id);
        const std::size_t height = heightOf(
            [&](const Frame& each) { return isSameMethod(each, frame) || runsContinuation(each); });
        if (height == 0 || !isSameMethod(frameAt(height - 1), frame)) {
            // It was frozen in a raw continuation since before the trace began.
            if (height > 0) {
                popDownTo(height, false);
                push(id, false, false);
                pop(outcome, true);
            }
            return;
        }
        if (runsContinuation(frame) && height < live_.size() && !derives_) {
            // The trace began inside this continuation, so it does not know which it is.
            freeze(0);
        }
        popDownTo(height, false);
        pop(outcome, true);
    }

    /// Makes the live frames those of `stack`. A frame that is at another line than before has
    /// lost all that it had called, even if it has called the same again.
    void match(Stack stack, bool listed) {
        std::size_t kept = 0;
        for (bool moved = false; !moved && kept < std::min(live_.size(), stack.size()); ++kept) {
            const FrameId seen = stack[stack.size() - 1 - kept];
            if (!isSameMethod(frameAt(kept), symbols_.frame(seen))) {
                break;
            }
            moved = std::exchange(live_[kept].frame, seen) != seen && derives_;
        }
        popDownTo(kept, listed);
        for (; kept < stack.size(); ++kept) {
            push(stack[stack.size() - 1 - kept], false, listed);
        }
    }

    void beginStretch(ThreadId carrier, std::optional<std::uint32_t> yieldStep = {}) {
        if (!out_.stretches.empty()) {
            out_.stretches.back().end = now_;
        }
        out_.stretches.push_back({now_, now_, carrier_ = carrier, yieldStep});
    }

    void yield(const TraceEvent& event, bool refused) {
        if (derives_) {
            match(symbols_.stack(event.stack), true);
        }
        TraceStep& made = step(refused ? Kind::Pin : Kind::Yield, innermostOwnCall());
        made.reason = event.reason;
        made.stack = event.stack;
        if (!refused) {
            beginStretch(0, static_cast<std::uint32_t>(out_.steps.size() - 1));
        }
    }

    void resume(ThreadId carrier) {
        const Stretch before = out_.stretches.empty() ? Stretch() : out_.stretches.back();
        // A thread that gets its monitor just as it is preempted is mounted without having left.
        if (before.carrier == carrier) {
            return;
        }
        beginStretch(carrier);
        step(Kind::Resume, innermostOwnCall()).away =
            before.step ? std::optional(now_ - before.start) : std::nullopt;
    }

    void freeze(std::int64_t continuation) {
        step(Kind::Yield, innermostOwnCall()).raw = true;
        const auto first = live_.begin() + heightOf(runsContinuation);
        if (const auto earlier = frozen_.find(continuation); earlier != frozen_.end()) {
            noteFrozen(earlier->second);
        }
        frozen_[continuation] = {{first, live_.end()}, now_};
        for (const Live& each : frozen_[continuation].frames) {
            out_.bars[each.bar].end = now_;
        }
        live_.erase(first, live_.end());
    }

    void thaw(std::int64_t continuation) {
        std::optional<Duration> away;
        if (const auto known = frozen_.extract(continuation)) {
            noteFrozen(known.mapped());
            for (const Live& each : known.mapped().frames) {
                raise(each.call, each.frame);
            }
            away = now_ - known.mapped().since;
        }
        TraceStep& made = step(Kind::Resume, innermostOwnCall());
        made.raw = true;
        made.away = away;
    }

    void noteFrozen(const FrozenFrames& continuation) {
        for (const Live& each : continuation.frames) {
            const CallBar& last = out_.bars[each.bar];
            out_.bars.push_back(
                {each.call, last.depth, last.foldedDepth, true, continuation.since, now_});
        }
    }

    const Symbols& symbols_;
    const Trace& trace_;
    /// Stacks are the only news of calls.
    const bool derives_;
    TraceReplay out_;
    WallTime now_;
    bool first_ = true;
    ThreadId carrier_ = 0;
    /// Outermost first.
    std::vector<Live> live_;
    std::map<std::int64_t, FrozenFrames> frozen_;
};

} // namespace

TraceReplay replay(const Symbols& symbols, const Trace& trace) {
    return TraceReplayer(symbols, trace).run();
}

} // namespace loomglass
