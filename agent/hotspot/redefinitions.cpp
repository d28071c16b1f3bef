#include "agent/hotspot/redefinitions.h"

#include "agent/hotspot/release.h"

namespace loomglass::hotspot {

Redefinitions::Redefinitions(const VmStructs& structs, jvm::Jni jni) {
    if (Release(structs).breakpointsRaceRedefinitions()) {
        metadata_.emplace(structs, jni);
        // No table has a class's status byte. It follows this byte and two aligned ones of flags.
        const Address flags = (structs["InstanceKlass::_reference_type"] + 2) & ~Address{1};
        status_ = flags + 2;
    }
}

void Redefinitions::begins() {
    for (int barriers = barriers_; barriers != 0; barriers = barriers_) {
        barriers_.wait(barriers);
    }
    // No event tells of the end.
    presumedEnd_ = Clock::now() + std::chrono::seconds(2);
}

bool Redefinitions::underWay(jmethodID method) const {
    if (!metadata_) {
        return Clock::now() < presumedEnd_.load();
    }
    constexpr std::uint8_t beingRedefined = 1;
    const Address version = Metadata::methodOf(method);
    bool marked = false;
    try {
        marked = (read<std::uint8_t>(metadata_->holderOf(version) + status_) & beingRedefined) != 0;
    } catch (const Unreadable&) {
        // Its class has been unloaded, or the check below finds that this version was replaced.
        marked = false;
    }
    return marked || Metadata::methodOf(method) != version;
}

} // namespace loomglass::hotspot
