#pragma once

#include "agent/hotspot/vm_structs.h"

namespace loomglass::hotspot {

/// A piece of generated code: a compiled method, or a stub.
struct Blob {
    Address address = 0;
    std::uint32_t frameWords = 0;
    /// The rest is 0 for a stub. No two compiled methods ever have the same id.
    std::int32_t compileId = 0;
    Address method = 0;
    /// If the return address is a deoptimisation handler, the word of the frame with the real one.
    std::optional<std::uint32_t> originalPcWord;
};

/// A method that is active at a return address.
struct Scope {
    Address method = 0;
    std::int32_t bci = 0;
};

/// Finds out what return addresses mean. Throws `Unreadable` for an address that is none.
class CodeCache {
public:
    explicit CodeCache(const VmStructs& structs);

    Address interpreterStart() const { return interpreterStart_; }
    Address interpreterEnd() const { return interpreterEnd_; }

    Blob blobAt(Address pc) const;
    /// Innermost first; there are several where methods were inlined.
    std::vector<Scope> scopesAt(const Blob& blob, Address pc) const;

private:
    struct Heap {
        Address start;
        Address end;
        Address segmentMap;
        int segmentShift;
    };

    /// Where the parts of a compiled method are, which JDK 23 and 25 both rearranged.
    struct Sections {
        Address code;
        Address pcs;
        Address pcsEnd;
        Address scopes;
        Address metadata;
    };

    Address blockAt(Address pc) const;
    Sections sectionsOf(Address blob) const;

    const VmStructs& structs_;
    std::vector<Heap> heaps_;
    Address interpreterStart_ = 0;
    Address interpreterEnd_ = 0;
    /// Before JDK 23, some fields are pointers in a base class.
    const bool hasBaseClass_ = structs_.has("CompiledMethod::_method");
    const Address blockSize_ = structs_["HeapBlock"];
    const Address nmethodSize_ = structs_["nmethod"];
    const Address name_ = structs_["CodeBlob::_name"];
    const Address frameSize_ = structs_["CodeBlob::_frame_size"];
    const Address compileId_ = structs_["nmethod::_compile_id"];
    const Address originalPc_ = structs_["nmethod::_orig_pc_offset"];
    const Address method_ =
        structs_[hasBaseClass_ ? "CompiledMethod::_method" : "nmethod::_method"];
    const Address deoptHandler_ = structs_[hasBaseClass_ ? "CompiledMethod::_deopt_handler_begin"
                                                         : "nmethod::_deopt_handler_offset"];
    const Address deoptMhHandler_ =
        structs_[hasBaseClass_ ? "CompiledMethod::_deopt_mh_handler_begin"
                               : "nmethod::_deopt_mh_handler_offset"];
};

} // namespace loomglass::hotspot
