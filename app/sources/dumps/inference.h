#pragma once

#include "app/sources/dumps/dump_builder.h"

namespace loomglass::dumps {

/// The first number of the dump's Java version; 0 if it names none.
int javaFeatureOf(const Dump& dump);

/// Works out from frames and names what one dump does not say about its threads.
class Inference {
public:
    struct Verdict {
        ThreadKind kind = ThreadKind::Platform;
        Activity activity = Activity::Unknown;
        bool mounted = false;
    };

    Inference(const Dump& dump, const Symbols& symbols);

    Verdict judge(const DumpThread& thread) const;
    /// A platform thread that has a virtual thread on it.
    bool isCarrying(const DumpThread& thread) const;
    /// Fills in why a pinned thread cannot leave its carrier.
    void explainPin(const DumpThread& thread, Carrier& carrier) const;
    /// The thread that runs a class's initialiser, or 0.
    ThreadId initialiserOf(std::string_view className) const;
    /// Some initialiser waits, so a thread that the JVM calls runnable may be waiting for it.
    bool hasStuckInitialiser() const { return stuckInitialiser_; }

private:
    /// What the innermost frames show.
    enum class Top : std::uint8_t {
        Empty,
        Java,
        Native,
        Unmounted,
        Yielded,
        Park,
        ObjectWait,
        Sleep
    };

    struct StackFacts {
        Top top = Top::Empty;
        bool timed = false;
        bool virtualFrames = false;
        bool carrying = false;
    };

    StackFacts examine(const DumpThread& thread);
    void findScheduler();
    const StackFacts& factsOf(const DumpThread& thread) const;
    bool isVirtual(const DumpThread& thread) const;
    bool isMounted(const DumpThread& thread) const;
    Activity activityOf(const DumpThread& thread, bool unmounted) const;
    Activity runningOrUnknown(const DumpThread& thread) const;

    const Dump& dump_;
    const Symbols& symbols_;
    /// Up to JDK 23, a thread keeps its carrier while it holds or waits for a monitor.
    bool monitorsPin_;
    boost::unordered_flat_map<StackId, StackFacts> facts_;
    TextMap<ThreadId> initialisers_;
    bool stuckInitialiser_ = false;
    /// How the names of the scheduler's workers start; empty if that is unknown.
    std::string_view carrierPrefix_;
};

} // namespace loomglass::dumps
