#include "agent/probes/trace/trace_job.h"

#include "agent/probes/census/census.h"
#include "agent/probes/yields/yields_probe.h"

namespace loomglass::agent {

void TraceJob::publish(Census& census, Stream& stream) {
    constexpr std::size_t eventsPerMessage = 32'768;
    boost::unordered_flat_map<jmethodID, StackId> methods{{nullptr, 0}};
    const auto stackOf = [&](const TraceRecord& record) {
        if (record.stack) {
            return internStack(census, *record.stack);
        }
        const auto [known, isNew] = methods.try_emplace(record.method);
        const jvmtiFrameInfo entry{record.method, 0};
        return isNew ? known->second = internStack(census, {&entry, 1}) : known->second;
    };
    const bool hasThread = followed;
    wire::TraceUpdateT update{.id = id,
                              .thread = hasThread ? subject.id : 0,
                              .thread_name = hasThread ? subject.name : "",
                              .method = method,
                              .exact = trace->setup().exact,
                              .watches_frame = trace->setup().watchesFrame,
                              .started = hasThread ? subject.since : created,
                              .wall_offset = wallClockOffset()};
    do {
        update.first = static_cast<std::uint32_t>(sent);
        update.events.clear();
        for (; sent < records.size() && update.events.size() < eventsPerMessage; ++sent) {
            const TraceRecord& record = records[sent];
            update.events.emplace_back(record.time, record.subject, stackOf(record), record.kind,
                                       static_cast<std::uint8_t>(record.reason));
        }
        const bool more = sent < records.size();
        const auto underWay =
            hasThread ? wire::TraceStatus::Running : wire::TraceStatus::AwaitingEntry;
        update.status = closed && !more ? trace->status() : underWay;
        update.until = more ? records[sent].time : closed ? trace->endedAt() : takenAt;
        census.ledger().symbols.flush(stream);
        stream.publish(protocol::Message::pack(update));
    } while (sent < records.size());
}

} // namespace loomglass::agent
