#pragma once

#include "agent/probes/census/census_probe.h"

#include <future>

namespace loomglass::agent {

class YieldsProbe;

/// Writes the agent's own recording, and keeps censuses coming for clients that write theirs.
class RecordingProbe : public Probe {
public:
    RecordingProbe(Context& context, CensusProbe& census, YieldsProbe& yields);

    void loadedWith(const Options& options) override;
    void jvmStarts() override;
    void censusEnds(jvm::Jni jni) override;
    void clientLeft(jvm::Jni /*jni*/, ClientId client) override { setRecording(client, false); }
    void jvmEnds() override;

private:
    class FileSink;

    std::shared_ptr<FileSink> ownSink();
    /// These run on the worker. `next` may be null.
    void switchTo(jvm::Jni jni, const std::shared_ptr<FileSink>& next);
    void setRecording(ClientId who, bool on);

    Context& context_;
    CensusProbe& census_;
    YieldsProbe& yields_;
    std::set<ClientId> recorders_;
    std::future<void> begun_;
    std::mutex mutex_;
    std::shared_ptr<FileSink> sink_;
};

} // namespace loomglass::agent
