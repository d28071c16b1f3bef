#pragma once

#include "models/ports/session.h"

namespace loomglass {

/// Switches the recording of mounts and yields in a running JVM. They arrive in `Snapshot::yields`
/// from the session's first census on. A session that launched the JVM records throughout.
class YieldsPort : public Port {
public:
    /// May outlive the session.
    using Hold = std::shared_ptr<void>;

    /// Recording is on while any hold lives. Returns at once, and has no effect on a JVM that has
    /// a `TargetInfo::eventsRefusal`.
    [[nodiscard]] virtual Hold hold() = 0;
    /// Waits until the JVM records. Throws the reason if it cannot.
    [[nodiscard]] virtual Hold begin(const Work& work) = 0;
    /// Lets go of `hold`, and waits until all that was recorded up to now has arrived.
    virtual void finish(Hold hold, const Work& work) = 0;
};

} // namespace loomglass
