#pragma once

#include "agent/probes/census/census_probe.h"
#include "agent/probes/census/symbol_table.h"
#include "agent/probes/yields/exit_flush.h"

namespace loomglass::agent {

/// Records every mount of a virtual thread while anyone wants that. Its callbacks are off
/// otherwise.
class YieldsProbe : public Probe {
public:
    YieldsProbe(Context& context, CensusProbe& census);

    /// On the worker. `who` may be `CensusProbe::ownRecording`. Throws the reason if this JVM's
    /// events cannot be used.
    void setWanted(jvm::Jni jni, ClientId who, bool on);

    /// Findings compare a census with the spans up to its end.
    void censusEnds(jvm::Jni jni) override;
    void clientLeft(jvm::Jni jni, ClientId client) override { setWanted(jni, client, false); }
    void jvmBeginsToEnd() override { exitFlush_.runIfArmed(); }

private:
    struct Recorder;

    void switchOff(jvm::Jni jni);
    void scheduleSamples();
    void sendUpTo(jvm::Jni jni, std::int64_t until);

    Context& context_;
    CensusProbe& census_;
    /// Made at the first use, and never freed.
    Recorder* recorder_ = nullptr;
    ExitFlush exitFlush_;
    std::set<ClientId> wanters_;
    bool scheduled_ = false;
};

/// The stream's id for a stack that JVMTI gave. Flush the ledger's symbols before using it.
StackId internStack(Census& census, std::span<const jvmtiFrameInfo> frames);

} // namespace loomglass::agent
