#pragma once

#include "agent/hotspot/release.h"
#include "agent/hotspot/vm_structs.h"
#include "agent/jvm/jvmti.h"
#include "agent/server/commands.h"
#include "agent/server/options.h"
#include "agent/server/worker.h"

namespace loomglass::agent {

/// Answers one kind of question. Its constructor runs while the agent loads, when at launch there
/// is no JNI yet: it takes capabilities and registers commands, and must cost the target nothing.
class Probe {
public:
    virtual ~Probe() = default;

    /// On the loading thread, each time the agent is loaded. What it throws fails that load.
    virtual void loadedWith(const Options& /*options*/) {}
    /// After a launch, on the main thread and before `main`. The worker runs.
    virtual void jvmStarts() {}
    /// On the worker, before a census reads its first thread. In a keyframe, Hello has just gone
    /// out: send again whatever a new reader needs.
    virtual void censusBegins(jvm::Jni /*jni*/, bool /*keyframe*/) {}
    /// On the worker, just before CensusEnd.
    virtual void censusEnds(jvm::Jni /*jni*/) {}
    /// On the worker: undo all that this client has switched on.
    virtual void clientLeft(jvm::Jni /*jni*/, ClientId /*client*/) {}
    /// On the thread that ends the JVM, while the worker still takes tasks.
    virtual void jvmBeginsToEnd() {}
    /// On the thread that ends the JVM, while the worker may be anywhere. It must be brief.
    virtual void jvmEnds() {}
};

/// What probes share.
struct Context {
    Context(JavaVM* vm, Options options, bool attached)
        : vm(vm),
          options(std::move(options)),
          attached(attached),
          structs(vm),
          release(structs),
          jvmti(vm) {}

    /// Why JVMTI's thread events must stay off; empty if they may be used.
    std::string eventsRefusal() const { return attached ? release.lateEventsRefusal() : ""; }

    template <class Made, class... Arguments>
    Made& add(Arguments&... arguments) {
        return static_cast<Made&>(
            *probes.emplace_back(std::make_unique<Made>(*this, arguments...)));
    }

    JavaVM* const vm;
    const Options options;
    const bool attached;
    const hotspot::VmStructs structs;
    const hotspot::Release release;
    /// For all that sets no callbacks and leaves no tags. Each further environment costs the JVM
    /// 80 bytes for every thread that posts an event, and a cache miss for each event.
    const jvm::Jvmti jvmti;

    Worker worker;
    Commands commands;
    Stream stream;
    std::vector<std::unique_ptr<Probe>> probes;
};

} // namespace loomglass::agent
