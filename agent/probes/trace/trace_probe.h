#pragma once

#include "agent/probes/census/census_probe.h"
#include "agent/probes/stops/stops_probe.h"
#include "agent/probes/yields/exit_flush.h"
#include "agent/protocol/trace_generated.h"

namespace loomglass::agent {

class TraceEvents;
struct JavaView;
struct TraceJob;

/// Starts and ends traces of single threads, and puts their events on the stream.
class TraceProbe : public Probe {
public:
    TraceProbe(Context& context, CensusProbe& census, StopsProbe& stops);
    ~TraceProbe() override;

    void censusBegins(jvm::Jni jni, bool keyframe) override;
    void clientLeft(jvm::Jni jni, ClientId client) override;
    void jvmBeginsToEnd() override { exitFlush_.runIfArmed(); }

private:
    std::uint32_t start(jvm::Jni jni, ClientId client, const wire::StartTrace& command);
    TraceEvents& events(jvm::Jni jni);
    std::shared_ptr<TraceJob> makeJob(jvm::Jni jni, const wire::StartTrace& command);
    void followThread(jvm::Jni jni, TraceJob& job, const wire::StartTrace& command);
    void awaitEntry(jvm::Jni jni, const std::shared_ptr<TraceJob>& job);
    /// On the thread that has entered the method.
    void followEntrant(jvm::Jni jni, TraceJob& job, const JavaView& java, jthread thread) const;
    void endAll(jvm::Jni jni, wire::TraceStatus reason,
                const std::function<bool(const TraceJob&)>& which);
    void scheduleUpdate();
    /// Ends what is due, and sends what is new.
    void update(jvm::Jni jni);

    Context& context_;
    CensusProbe& census_;
    Breakpoints& breakpoints_;
    ExitFlush exitFlush_;
    /// Made for the first trace.
    std::unique_ptr<TraceEvents> events_;
    /// Oldest first. A few that have ended stay, for readers that start at a later keyframe.
    std::vector<std::shared_ptr<TraceJob>> jobs_;
    std::int64_t workerId_ = 0;
    std::uint32_t lastId_ = 0;
    bool scheduled_ = false;
};

} // namespace loomglass::agent
