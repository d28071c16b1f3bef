#pragma once

#include "models/ports/locals.h"

#include <algorithm>

namespace loomglass {

/// On every method of a class that is called `method`, or else on a line of the class's file.
struct Breakpoint {
    std::string className;
    std::string method;
    std::string file;
    std::int32_t line = 0;
    /// 0 for any.
    ThreadId thread = 0;

    // The agent fills in the rest.
    std::uint64_t id = 0;
    /// Its places in loaded code. With none, it waits for a class that has code there.
    std::uint32_t sites = 0;
    /// Threads that were let through, as when a stop would have taken the last carrier.
    std::uint64_t passed = 0;

    bool operator==(const Breakpoint&) const = default;
};

struct HeldThread {
    ThreadId thread = 0;
    /// Such as "suspended" or "breakpoint at Pool.java:42".
    std::string reason;
    /// It runs until its frame returns.
    bool stepping = false;
    /// Differs for each stop.
    std::uint64_t serial = 0;

    bool operator==(const HeldThread&) const = default;
};

struct Stops {
    /// Why this JVM's threads cannot be stopped; empty if they can.
    std::string refusal;
    std::vector<HeldThread> held;
    std::vector<Breakpoint> breakpoints;

    /// Null unless the thread stands still.
    const HeldThread* stopOf(ThreadId thread) const {
        const auto found = std::ranges::find(held, thread, &HeldThread::thread);
        return found != held.end() && !found->stepping ? &*found : nullptr;
    }
    bool operator==(const Stops&) const = default;
};

/// Stops threads and changes their locals. The end of the session lets all of them go. Each call
/// gives the state after it, or throws why the JVM refuses.
class StopsPort : public Port {
public:
    virtual Stops state(const Work& work) = 0;
    virtual Stops suspend(ThreadId thread, const Work& work) = 0;
    /// Thread 0 stands for all.
    virtual Stops resume(ThreadId thread, const Work& work) = 0;
    /// Runs a stopped thread until this frame has returned.
    virtual Stops stepOut(ThreadId thread, const FramePlace& place, const Work& work) = 0;
    virtual Stops addBreakpoint(const Breakpoint& breakpoint, const Work& work) = 0;
    virtual Stops removeBreakpoint(std::uint64_t id, const Work& work) = 0;
    /// Sets a local of a stopped thread to `object`, or if that is 0 to a Java literal.
    virtual Stops assign(ThreadId thread, const FramePlace& place, int slot,
                         const std::string& literal, ObjectHandle object, const Work& work) = 0;
};

} // namespace loomglass
