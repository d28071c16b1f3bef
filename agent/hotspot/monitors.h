#pragma once

#include "agent/hotspot/metadata.h"
#include "agent/hotspot/objects.h"

namespace loomglass::hotspot {

/// An inflated monitor that some platform thread or carrier is stuck at.
struct Monitor {
    /// The same for all threads that are stuck at it.
    Address address = 0;
    /// 0 if it cannot be told, as while ZGC is moving it.
    Address object = 0;
    /// A `JavaThread*` or an address in its stack; from JDK 24 a thread id. 0 if it is free.
    Address owner = 0;
};

struct InitializingClass {
    std::string name;
    /// A `JavaThread*`.
    Address initializer = 0;
};

/// What JVMTI withholds from an agent that attached late. Threads are `JavaThread*`s, which
/// `Thread.eetop` holds. Throws `Unreadable` when it loses a race.
class Monitors {
public:
    Monitors(const VmStructs& structs, const Metadata& metadata);

    std::optional<Monitor> entering(Address thread) const { return monitorAt(thread + pending_); }
    std::optional<Monitor> waitingOn(Address thread) const { return monitorAt(thread + waiting_); }

    bool ownsByAddress(Address thread, const Monitor& monitor) const;
    /// Its class first, then each superclass; empty if the object is unknown.
    std::vector<std::string> classesOf(const Monitor& monitor) const;
    /// The class whose initialisation lock this is, if that can be told.
    std::optional<InitializingClass> initializingBehind(const Monitor& monitor);
    /// Forgets which classes were being initialised.
    void forgetClasses() { initializing_.reset(); }

private:
    std::optional<Monitor> monitorAt(Address field) const;
    Address objectIn(Address bits) const;
    const std::vector<Address>& initializingClasses();

    const VmStructs& structs_;
    const Metadata& metadata_;
    const ObjectLayout layout_{structs_};
    const Address pending_ = structs_["JavaThread::_current_pending_monitor"];
    const Address waiting_ = structs_["JavaThread::_current_waiting_monitor"];
    /// Generational ZGC keeps colours in the low bits of a reference.
    bool coloured_;
    /// Whether a locked object's header points to its monitor.
    bool headerPointsBack_;
    std::optional<std::vector<Address>> initializing_;
};

} // namespace loomglass::hotspot
