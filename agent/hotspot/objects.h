#pragma once

#include "agent/hotspot/vm_structs.h"

namespace loomglass::hotspot {

/// How this VM encodes references and object headers.
struct ObjectLayout {
    explicit ObjectLayout(const VmStructs& structs);

    /// Takes a field's bits: four bytes if `compressed`, else eight.
    Address decode(Address bits) const { return bits == 0 ? 0 : base + (bits << shift); }
    /// The identity hash in a header; 0 if it has none, or if a lock has displaced it.
    std::uint32_t hashOf(Address header) const {
        constexpr Address lockBits = 3;
        constexpr Address unlocked = 1;
        return (header & lockBits) == unlocked ? header >> hashShift & 0x7FFFFFFF : 0;
    }
    /// The object's `Klass*`, through a safe read.
    Address klassOf(Address object) const;

    bool compressed = false;
    Address base = 0;
    int shift = 0;
    int hashShift = 0;

    bool compressedKlass = false;
    /// With compact headers, where the class is in the header's one word; else 0.
    int klassInHeader = 0;
    Address klassBase = 0;
    int klassShift = 0;
};

} // namespace loomglass::hotspot
