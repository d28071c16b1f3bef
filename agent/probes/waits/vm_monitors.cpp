#include "agent/probes/waits/vm_monitors.h"

namespace loomglass::agent {

Slot meetPlatformJoin(Resources& resources, std::int64_t joined, TextId type) {
    const Slot slot = resources.ofIdentity(wire::ResourceKind::Join, joined, type);
    if (resources.entries().meet(slot)) {
        resources.report(slot, {.ownership = wire::Ownership::Held, .owner = joined});
    }
    return slot;
}

void VmMonitors::beginCensus(std::vector<Host> hosts) {
    hosts_ = std::move(hosts);
    monitors_.forgetClasses();
}

wire::ResourceT VmMonitors::ownershipOf(const hotspot::Monitor& monitor) const {
    // 1 stands for an owner that has not yet said who it is, and 2 for a monitor on its way out.
    constexpr hotspot::Address lastMarker = 2;
    wire::ResourceT facts{.ownership =
                              monitor.owner == 0 ? wire::Ownership::Free : wire::Ownership::Held};
    if (monitor.owner > lastMarker && ownersAreIds_) {
        facts.owner = static_cast<std::int64_t>(monitor.owner);
    } else if (monitor.owner > lastMarker) {
        const auto host = std::ranges::find_if(hosts_, [&](const Host& each) {
            return each.javaThread != 0 && monitors_.ownsByAddress(each.javaThread, monitor);
        });
        facts.owner = host != hosts_.end() ? host->actor : 0;
    }
    return facts;
}

Slot VmMonitors::meetMonitor(hotspot::Address javaThread, bool entering) {
    try {
        // A thread that was notified and waits to get back in is still listed as waiting.
        auto monitor = entering ? monitors_.entering(javaThread) : std::nullopt;
        monitor = monitor ? monitor : monitors_.waitingOn(javaThread);
        if (!monitor) {
            return 0;
        }
        const std::vector<std::string> classes = monitors_.classesOf(*monitor);
        const TextId type = classes.empty() ? 0 : symbols_.text(classes.front());
        if (!entering && std::ranges::count(classes, "java.lang.Thread") != 0) {
            return meetPlatformJoin(
                resources_, hotspot::read<std::int64_t>(monitor->object + java_.thread.id.offset),
                type);
        }
        // The low bits of its address are all zero, and would make a poor key.
        const Slot slot =
            resources_.ofIdentity(wire::ResourceKind::Monitor, monitor->address >> 4, type);
        if (!resources_.entries().wasMet(slot)) {
            resources_.report(slot, ownershipOf(*monitor));
            resources_.entries().meet(slot);
        }
        return slot;
    } catch (const hotspot::Unreadable&) {
        return 0;
    }
}

Slot VmMonitors::meetClassInit(hotspot::Address javaThread) {
    try {
        const auto monitor = monitors_.waitingOn(javaThread);
        const auto classes = monitor ? monitors_.classesOf(*monitor) : std::vector<std::string>();
        if (classes.empty() || classes.front() != "[I") {
            return 0;
        }
        const auto awaited = monitors_.initializingBehind(*monitor);
        const Slot slot = resources_.ofIdentity(
            wire::ResourceKind::ClassInit, monitor->address >> 4, symbols_.text("java.lang.Class"),
            awaited ? symbols_.text(awaited->name) : 0);
        const auto host = awaited
                              ? std::ranges::find(hosts_, awaited->initializer, &Host::javaThread)
                              : hosts_.end();
        if (resources_.entries().meet(slot)) {
            resources_.report(slot, {.ownership = wire::Ownership::Held,
                                     .owner = host != hosts_.end() ? host->actor : 0});
        }
        return slot;
    } catch (const hotspot::Unreadable&) {
        return 0;
    }
}

} // namespace loomglass::agent
