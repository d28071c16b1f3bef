#pragma once

#include "agent/hotspot/vm_structs.h"

#include <string>
#include <string_view>

namespace loomglass::hotspot {

/// What differs between JDK releases and CPUs.
class Release {
public:
    /// Takes a version such as "21.0.10+7" or "25".
    explicit Release(std::string_view version);
    explicit Release(const VmStructs& structs)
        : Release(structs.staticValue<const char*>("Abstract_VM_Version::_s_vm_release")) {}

    int feature() const { return feature_; }

    /// Why the agent must not read this VM's internals; empty if it may.
    std::string internalsRefusal() const;
    /// Why JVMTI's thread events cannot be trusted after an attach; empty if they can.
    std::string lateEventsRefusal() const;

    bool monitorsPin() const { return feature_ < 24; }
    bool borrowsCarriers() const { return feature_ < 24; }
    bool breakpointsRaceRedefinitions() const { return feature_ < 26; }
    bool methodIdsDangle() const { return feature_ == 21 && update_ < 3; }
    bool hasThreadSnapshots() const { return feature_ >= 25; }

private:
    int feature_ = 0;
    int update_ = 0;
};

} // namespace loomglass::hotspot
