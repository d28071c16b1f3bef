#pragma once

#include "agent/probes/census/census_probe.h"
#include "agent/probes/stops/breakpoints.h"
#include "agent/probes/stops/holds.h"

namespace loomglass::agent {

/// Suspends and resumes threads and keeps breakpoints, each for as long as its client stays.
class StopsProbe : public Probe {
public:
    StopsProbe(Context& context, CensusProbe& census);

    Debugger& debugger() { return debugger_; }
    Breakpoints& breakpoints() { return breakpoints_; }
    Holds& holds() { return holds_; }

    /// Also finds a stopped thread that no census has met. Throws `ThreadEnded` if there is none.
    jthread findThread(jvm::Jni jni, std::int64_t id);
    /// Replies with the holds of all clients and the breakpoints of this one.
    void report(jvm::Jni jni, const Request& request);

    void clientLeft(jvm::Jni jni, ClientId client) override;
    void jvmEnds() override { holds_.close(); }

private:
    struct UserBreakpoint {
        ClientId owner = 0;
        wire::locals::BreakpointT wanted;
        std::shared_ptr<std::atomic<std::uint64_t>> passed;
    };

    template <class Command, class Handler>
    void onCommand(Handler handler);
    void setCallbacks();
    void addBreakpoint(jvm::Jni jni, ClientId owner, const wire::locals::Breakpoint& command);
    void tellCensus(jvm::Jni jni);

    Context& context_;
    CensusProbe& census_;
    Debugger debugger_{context_};
    Breakpoints breakpoints_{context_, debugger_};
    Holds holds_;
    std::map<Breakpoints::Id, UserBreakpoint> userBreakpoints_;
    std::vector<std::int64_t> shownAsStopped_;
};

} // namespace loomglass::agent
