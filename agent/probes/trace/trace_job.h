#pragma once

#include "agent/probes/trace/thread_trace.h"
#include "agent/server/client.h"

namespace loomglass::agent {

class Census;

/// One trace, as the worker keeps it.
struct TraceJob {
    struct Subject {
        jvm::GlobalRef thread;
        std::int64_t id = 0;
        std::string name;
        std::int64_t since = steadyNanos();
    };

    explicit TraceJob(ThreadTrace::Setup setup)
        : trace(std::make_shared<ThreadTrace>(std::move(setup))) {}

    /// When the wait for a thread is over, or the trace of one.
    std::int64_t deadline() const { return (followed ? subject.since : created) + duration; }
    /// Sends the records from `sent` on.
    void publish(Census& census, Stream& stream);

    const std::shared_ptr<ThreadTrace> trace;
    const std::int64_t created = steadyNanos();
    std::uint32_t id = 0;
    ClientId client = 0;
    std::int64_t duration = 0;
    std::string method;

    /// Whoever sets `claimed` first either fills `subject` and then sets `followed`, or gives up
    /// the wait for a thread.
    std::atomic<bool> claimed = false;
    std::atomic<bool> followed = false;
    Subject subject;
    /// Keeps the breakpoints by which it waits for a thread.
    std::shared_ptr<void> trigger;

    std::vector<TraceRecord> records;
    std::int64_t takenAt = created;
    std::size_t sent = 0;
    /// Its events are off, and `records` is complete.
    bool closed = false;
};

} // namespace loomglass::agent
