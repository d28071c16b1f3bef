#pragma once

#include "agent/probes/census/census_probe.h"

namespace loomglass::agent {

class LocalsProbe;

/// Counts objects, keeps tag sets, and finds who holds what. It walks the heap only when asked.
class HeapProbe : public Probe {
public:
    HeapProbe(Context& context, CensusProbe& census, LocalsProbe& locals);
    ~HeapProbe() override;

    void censusBegins(jvm::Jni jni, bool keyframe) override;
    void censusEnds(jvm::Jni jni) override;

private:
    class Service;

    /// Made at the first command, so that an agent that is never asked costs nothing.
    Service& service();

    Context& context_;
    CensusProbe& census_;
    LocalsProbe& locals_;
    std::unique_ptr<Service> service_;
    bool keyframe_ = false;
};

} // namespace loomglass::agent
