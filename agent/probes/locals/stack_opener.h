#pragma once

#include "agent/probes/locals/paused_stack.h"
#include "agent/probes/locals/unmounted_reader.h"
#include "agent/probes/stops/stops_probe.h"

namespace loomglass::agent {

/// Picks the way to a thread's locals that gives most and disturbs least. It lives on the worker,
/// and what it opens lasts no longer than the current local frame.
class StackOpener {
public:
    /// `jvmti` can read bytecodes, lines and file names, and tag objects.
    StackOpener(const Context& context, Census& census, StopsProbe& stops, jvm::Jvmti jvmti);

    /// Throws `ThreadEnded`, or another sentence for users.
    std::unique_ptr<OpenStack> open(jthread thread);
    /// At most `UnmountedReader::batchSize` at once. Null for each that is null or not unmounted.
    std::vector<std::unique_ptr<OpenStack>> openUnmounted(std::span<const jthread> threads);
    /// Throws unless the user has stopped this thread.
    std::unique_ptr<PausedStack> openStopped(std::int64_t id);

    void forgetMethods() { methods_.clear(); }

private:
    std::unique_ptr<PausedStack> pause(jthread thread);

    const JavaView& java_;
    StopsProbe& stops_;
    jvm::Jvmti jvmti_;
    JitLiberties liberties_;
    MethodCache methods_;
    std::optional<UnmountedReader> unmounted_;
};

} // namespace loomglass::agent
