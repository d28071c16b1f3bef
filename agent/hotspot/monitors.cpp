#include "agent/hotspot/monitors.h"

#include <bit>

namespace loomglass::hotspot {

Monitors::Monitors(const VmStructs& structs, const Metadata& metadata)
    : structs_(structs),
      metadata_(metadata),
      coloured_(structs.flag("UseZGC") &&
                (structs.flag("ZGenerational") || !structs.has("XCollectedHeap"))),
      headerPointsBack_(!structs.flag("UseObjectMonitorTable")) {}

Address Monitors::objectIn(Address bits) const {
    // One of bits 12 to 15 is set, and the address starts right above it.
    constexpr Address remapBits = 0xF000;
    return coloured_ ? bits >> std::bit_width(bits & remapBits) : bits;
}

std::optional<Monitor> Monitors::monitorAt(Address field) const {
    Monitor monitor{read<Address>(field)};
    if (monitor.address == 0) {
        return std::nullopt;
    }
    monitor.owner = read<Address>(monitor.address + structs_["ObjectMonitor::_owner"]);
    try {
        const auto handle = read<Address>(monitor.address + structs_["ObjectMonitor::_object"]);
        const Address object = objectIn(read<Address>(handle));
        const auto header = read<Address>(object);
        const Address inflated = structs_["markWord::monitor_value"];
        if (headerPointsBack_ ? header == (monitor.address | inflated) : (header & 3) == inflated) {
            monitor.object = object;
        }
    } catch (const Unreadable&) {
        monitor.object = 0;
    }
    // A monitor is freed only once nobody is stuck at it.
    return read<Address>(field) == monitor.address ? std::optional(monitor) : std::nullopt;
}

bool Monitors::ownsByAddress(Address thread, const Monitor& monitor) const {
    const auto base = read<Address>(thread + structs_["JavaThread::_stack_base"]);
    const auto size = read<Address>(thread + structs_["JavaThread::_stack_size"]);
    return monitor.owner == thread || (monitor.owner < base && monitor.owner >= base - size);
}

std::vector<std::string> Monitors::classesOf(const Monitor& monitor) const {
    constexpr std::size_t deepestHierarchy = 64;
    std::vector<std::string> names;
    for (Address klass = monitor.object == 0 ? 0 : layout_.klassOf(monitor.object);
         klass != 0 && names.size() < deepestHierarchy;
         klass = read<Address>(klass + structs_["Klass::_super"])) {
        names.push_back(metadata_.className(klass));
    }
    return names;
}

const std::vector<Address>& Monitors::initializingClasses() {
    if (initializing_) {
        return *initializing_;
    }
    const Address state = structs_["InstanceKlass::_init_state"];
    const Address next = structs_["Klass::_next_link"];
    const Address layoutHelper = structs_["Klass::_layout_helper"];
    const Address inProgress = structs_["InstanceKlass::being_initialized"];
    // The lists change under us; the bound ends a walk that has strayed into a loop.
    int stepsLeft = 1'000'000;
    std::vector<Address>& found = initializing_.emplace();
    for (auto loader = structs_.staticValue<Address>("ClassLoaderDataGraph::_head");
         loader != 0 && --stepsLeft > 0;
         loader = read<Address>(loader + structs_["ClassLoaderData::_next"])) {
        for (auto klass = read<Address>(loader + structs_["ClassLoaderData::_klasses"]);
             klass != 0 && --stepsLeft > 0;) {
            const Copy fields(klass, next + sizeof(Address));
            const bool isArray = fields.at<std::int32_t>(layoutHelper) <= 0;
            if (!isArray && read<std::uint8_t>(klass + state) == inProgress) {
                found.push_back(klass);
            }
            klass = fields.at<Address>(next);
        }
    }
    return found;
}

std::optional<InitializingClass> Monitors::initializingBehind(const Monitor& monitor) {
    // The lock is an `int[]` in a field of the class object that HotSpot does not export.
    for (const Address klass : initializingClasses()) {
        const auto handle = read<Address>(klass + structs_["Klass::_java_mirror"]);
        const Address mirror = objectIn(read<Address>(handle));
        const Copy fields(mirror, metadata_.instanceSize(layout_.klassOf(mirror)));
        const std::size_t width = layout_.compressed ? 4 : 8;
        for (std::size_t offset = 8; offset < fields.size(); offset += width) {
            const Address target = layout_.compressed
                                       ? layout_.decode(fields.at<std::uint32_t>(offset))
                                       : objectIn(fields.at<Address>(offset));
            if (target == monitor.object) {
                return InitializingClass{
                    metadata_.className(klass),
                    read<Address>(klass + structs_["InstanceKlass::_init_thread"])};
            }
        }
    }
    return std::nullopt;
}

} // namespace loomglass::hotspot
