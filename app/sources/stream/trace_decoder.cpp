#include "app/sources/stream/trace_decoder.h"

#include "agent/protocol/trace_generated.h"
#include "app/sources/stream/yields_decoder.h"
#include "models/store/traces.h"

namespace loomglass {
namespace {

static_assert(int(TraceEventKind::End) == int(wire::TraceEventKind::MAX));
static_assert(int(TraceStatus::JvmEnded) == int(wire::TraceStatus::MAX));

class TraceDecoder {
public:
    explicit TraceDecoder(StreamDecoder& stream) : stream_(stream) {}

    void operator()(const wire::TraceUpdate& update) {
        clock_.learn(update.wall_offset());
        if (update.status() > wire::TraceStatus::MAX) {
            throw protocol::Malformed("The stream has a trace that makes no sense.");
        }
        // A keyframe repeats what this reader may have, and brings what it has missed.
        const Trace* known = traces_.find(update.id());
        if (update.first() > (known != nullptr ? known->events.size() : 0) ||
            (known != nullptr && !known->underWay())) {
            return;
        }
        Trace& trace = traceFor(update.id());
        trace.thread = update.thread();
        trace.threadName = update.thread_name()->str();
        trace.method = update.method()->str();
        trace.exact = update.exact();
        trace.watchesFrame = update.watches_frame();
        trace.status = static_cast<TraceStatus>(update.status());
        trace.from = clock_(update.started());
        for (std::size_t i = trace.events.size() - update.first(); i < update.events()->size();
             ++i) {
            append(trace, *update.events()->Get(i));
        }
        trace.until = std::max({trace.from, trace.until, clock_(update.until())});
        stream_.store().draft().traces = std::make_shared<const Traces>(traces_);
        stream_.publish();
    }

private:
    Trace& traceFor(TraceId id) {
        auto& all = traces_.all;
        if (const auto found = std::ranges::find(all, id, &Trace::id); found != all.end()) {
            return *found;
        }
        if (all.size() == Traces::maxKept) {
            const auto ended = std::ranges::find(all, false, &Trace::underWay);
            all.erase(ended != all.end() ? ended : all.begin());
        }
        return all.emplace_back(Trace{.id = id});
    }

    void append(Trace& trace, const wire::TraceEvent& row) const {
        if (row.kind() > wire::TraceEventKind::MAX ||
            row.reason() > std::uint8_t(YieldReason::Pinned)) {
            throw protocol::Malformed("The stream has a trace event that makes no sense.");
        }
        const std::size_t count = trace.events.size();
        const WallTime time =
            std::max(count == 0 ? trace.from : trace.events[count - 1].time, clock_(row.time()));
        trace.events.append({time, row.subject(), stream_.stack(row.stack()),
                             static_cast<TraceEventKind>(row.kind()),
                             static_cast<YieldReason>(row.reason())});
        trace.until = std::max(trace.until, time);
    }

    StreamDecoder& stream_;
    AgentClock clock_;
    Traces traces_;
};

} // namespace

void addTraceDecoder(StreamDecoder& stream) {
    stream.on<wire::TraceUpdate>(TraceDecoder(stream));
}

} // namespace loomglass
