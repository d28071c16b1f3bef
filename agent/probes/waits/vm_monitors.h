#pragma once

#include "agent/hotspot/monitors.h"
#include "agent/probes/waits/resources.h"

namespace loomglass::agent {

/// Monitors and class initialisation as the VM's own structures show them. That covers platform
/// threads and pinned ones, which before JDK 24 are all the threads that can be at a monitor.
class VmMonitors {
public:
    /// A platform thread, and the thread that acts on it: itself, or the one that it carries.
    struct Host {
        hotspot::Address javaThread = 0;
        std::int64_t actor = 0;
    };

    VmMonitors(const JavaView& java, Resources& resources, SymbolTable& symbols,
               const hotspot::VmStructs& structs, const hotspot::Metadata& metadata,
               bool ownersAreIds)
        : java_(java),
          resources_(resources),
          symbols_(symbols),
          monitors_(structs, metadata),
          ownersAreIds_(ownersAreIds) {}

    void beginCensus(std::vector<Host> hosts);

    /// Both give 0 if the thread is at no such thing, or has just left it.
    Slot meetMonitor(hotspot::Address javaThread, bool entering);
    Slot meetClassInit(hotspot::Address javaThread);

private:
    wire::ResourceT ownershipOf(const hotspot::Monitor& monitor) const;

    const JavaView& java_;
    Resources& resources_;
    SymbolTable& symbols_;
    hotspot::Monitors monitors_;
    bool ownersAreIds_;
    std::vector<Host> hosts_;
};

/// Waiting on a `Thread`'s monitor is how a platform thread is joined.
Slot meetPlatformJoin(Resources& resources, std::int64_t joined, TextId type);

} // namespace loomglass::agent
