#pragma once

#include "agent/jvm/collections.h"
#include "agent/probes/probe.h"

#include <set>

namespace loomglass::agent {

class Census;

/// Decides when a census is taken. One serves all who asked.
class CensusProbe : public Probe {
public:
    /// Stands for a recording that the agent writes itself. Clients count from 1.
    static constexpr ClientId ownRecording = 0;

    explicit CensusProbe(Context& context);
    ~CensusProbe() override;

    /// All of these are for the worker only.
    Census& census(jvm::Jni jni);
    void takeCensus(jvm::Jni jni, const std::function<void(double)>& progress = [](double) {});
    /// Censuses follow each other, within the CPU budget, while anyone watches.
    void setWatching(ClientId watcher, bool on);

    void clientLeft(jvm::Jni /*jni*/, ClientId client) override { setWatching(client, false); }
    void jvmEnds() override { collections_.jvmEnds(); }

private:
    void scheduleNext();

    Context& context_;
    jvm::Collections collections_;
    std::unique_ptr<Census> census_;
    std::set<ClientId> watchers_;
    Worker::Clock::time_point nextDue_;
    bool scheduled_ = false;
};

} // namespace loomglass::agent
