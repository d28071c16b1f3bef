#include "agent/hotspot/objects.h"

namespace loomglass::hotspot {
namespace {

/// These fields lost an enclosing struct over the releases.
template <class T>
T encodingValue(const VmStructs& structs, const std::string& owner, const std::string& enclosing,
                const std::string& field) {
    const std::string plain = owner + "::" + field;
    return structs.staticValue<T>(structs.has(plain) ? plain
                                                     : owner + "::" + enclosing + "." + field);
}

} // namespace

ObjectLayout::ObjectLayout(const VmStructs& structs)
    : compressed(structs.flag("UseCompressedOops")),
      hashShift(static_cast<int>(structs["markWord::hash_shift"])),
      compressedKlass(structs.flag("UseCompressedClassPointers")),
      klassBase(
          encodingValue<Address>(structs, "CompressedKlassPointers", "_narrow_klass", "_base")),
      klassShift(
          encodingValue<int>(structs, "CompressedKlassPointers", "_narrow_klass", "_shift")) {
    if (compressed) {
        base = encodingValue<Address>(structs, "CompressedOops", "_narrow_oop", "_base");
        shift = encodingValue<int>(structs, "CompressedOops", "_narrow_oop", "_shift");
    }
    if (structs.flag("UseCompactObjectHeaders")) {
        klassInHeader = static_cast<int>(structs["markWord::klass_shift"]);
    }
}

Address ObjectLayout::klassOf(Address object) const {
    if (!compressedKlass) {
        return read<Address>(object + sizeof(Address));
    }
    const Address narrow = klassInHeader != 0 ? read<Address>(object) >> klassInHeader
                                              : read<std::uint32_t>(object + sizeof(Address));
    return klassBase + (narrow << klassShift);
}

} // namespace loomglass::hotspot
