#include "agent/hotspot/code_cache.h"

#include <algorithm>
#include <array>

namespace loomglass::hotspot {
namespace {

struct PcDescription {
    std::int32_t pcOffset;
    std::int32_t scopeOffset;
    std::int32_t objectsOffset;
    std::int32_t flags;
};

bool namesCompiledMethod(Address name) {
    using namespace std::string_view_literals;
    constexpr auto compiled = "nmethod\0"sv;
    const auto start = read<std::array<char, compiled.size()>>(name);
    const std::string_view text(start.data(), start.size());
    return text == compiled || text == "native n";
}

} // namespace

CodeCache::CodeCache(const VmStructs& structs) : structs_(structs) {
    if (structs["PcDesc"] != sizeof(PcDescription) ||
        structs["PcDesc::_scope_decode_offset"] != offsetof(PcDescription, scopeOffset)) {
        throw Unsupported("this JVM describes return addresses in an unknown way");
    }
    const auto stubs = structs.staticValue<Address>("AbstractInterpreter::_code");
    interpreterStart_ = read<Address>(stubs + structs["StubQueue::_stub_buffer"]);
    interpreterEnd_ = interpreterStart_ + read<int>(stubs + structs["StubQueue::_buffer_limit"]);

    const auto list = structs.staticValue<Address>("CodeCache::_heaps");
    const Address low = structs["VirtualSpace::_low_boundary"];
    for (const Address heap :
         readArray<Address>(read<Address>(list + structs["GrowableArray<int>::_data"]),
                            read<int>(list + structs["GrowableArrayBase::_len"]))) {
        const Address memory = heap + structs["CodeHeap::_memory"];
        heaps_.push_back({read<Address>(memory + low),
                          read<Address>(memory + structs["VirtualSpace::_high_boundary"]),
                          read<Address>(heap + structs["CodeHeap::_segmap"] + low),
                          read<int>(heap + structs["CodeHeap::_log2_segment_size"])});
    }
}

Address CodeCache::blockAt(Address pc) const {
    const auto heap = std::ranges::find_if(
        heaps_, [&](const Heap& each) { return pc >= each.start && pc < each.end; });
    if (heap == heaps_.end()) {
        throw Unreadable("a return address outside the code cache");
    }
    // Each segment's byte says how far to step back towards the start of its block.
    constexpr std::uint8_t freeSegment = 0xFF;
    Address segment = (pc - heap->start) >> heap->segmentShift;
    while (const auto back = read<std::uint8_t>(heap->segmentMap + segment)) {
        if (back == freeSegment || back > segment) {
            throw Unreadable("a return address in freed code");
        }
        segment -= back;
    }
    return heap->start + (segment << heap->segmentShift);
}

Blob CodeCache::blobAt(Address pc) const {
    Blob blob{blockAt(pc) + blockSize_};
    const Copy header(blob.address, nmethodSize_);
    const auto frameWords = header.at<std::int32_t>(frameSize_);
    if (frameWords <= 0) {
        throw Unreadable("a return address in code that has no frame");
    }
    blob.frameWords = frameWords;
    if (!namesCompiledMethod(header.at<Address>(name_))) {
        return blob;
    }
    blob.compileId = header.at<std::int32_t>(compileId_);
    blob.method = header.at<Address>(method_);
    const auto handler = [&](Address field) {
        return hasBaseClass_ ? header.at<Address>(field) : blob.address + header.at<int>(field);
    };
    if (pc == handler(deoptHandler_) || pc == handler(deoptMhHandler_)) {
        blob.originalPcWord = header.at<std::uint32_t>(originalPc_) / sizeof(Address);
    }
    return blob;
}

CodeCache::Sections CodeCache::sectionsOf(Address blob) const {
    const Copy header(blob, nmethodSize_);
    const auto pointer = [&](const char* name) { return header.at<Address>(structs_[name]); };
    const auto offset = [&](const char* name) { return header.at<std::int32_t>(structs_[name]); };
    if (hasBaseClass_) {
        return {pointer("CodeBlob::_code_begin"), blob + offset("nmethod::_scopes_pcs_offset"),
                blob + offset("nmethod::_dependencies_offset"),
                pointer("CompiledMethod::_scopes_data_begin"),
                blob + offset("nmethod::_metadata_offset")};
    }
    const Address data = pointer("nmethod::_immutable_data");
    const Address scopes = data + offset("nmethod::_scopes_data_offset");
    const Address metadata =
        structs_.has("CodeBlob::_mutable_data")
            ? pointer("CodeBlob::_mutable_data") + offset("CodeBlob::_relocation_size")
            : blob + offset("CodeBlob::_data_offset") +
                  header.at<std::uint16_t>(structs_["nmethod::_metadata_offset"]);
    return {blob + offset("CodeBlob::_code_offset"), data + offset("nmethod::_scopes_pcs_offset"),
            scopes, scopes, metadata};
}

std::vector<Scope> CodeCache::scopesAt(const Blob& blob, Address pc) const {
    const Sections sections = sectionsOf(blob.address);
    const auto descriptions = readArray<PcDescription>(
        sections.pcs,
        static_cast<std::int64_t>((sections.pcsEnd - sections.pcs) / sizeof(PcDescription)));
    const auto description = std::ranges::find(
        descriptions, static_cast<std::int32_t>(pc - sections.code), &PcDescription::pcOffset);
    if (description == descriptions.end() || description->scopeOffset <= 0) {
        throw Unreadable("a return address that its method does not describe");
    }

    // A scope starts with its caller's offset, its method's index from 1, and its bci plus 1.
    constexpr std::int64_t longestStart = 15;
    constexpr std::size_t deepestInlining = 1024;
    std::vector<Scope> scopes;
    for (std::uint32_t offset = description->scopeOffset; offset != 0;) {
        const Copy scope(sections.scopes + offset, longestStart);
        std::size_t next = 0;
        offset = scope.takeUnsigned(next);
        const Address index = scope.takeUnsigned(next);
        const auto bci = static_cast<std::int32_t>(scope.takeUnsigned(next) - 1);
        scopes.push_back({read<Address>(sections.metadata + (index - 1) * sizeof(Address)), bci});
        if (scopes.size() > deepestInlining) {
            throw Unreadable("scopes that never end");
        }
    }
    if (scopes.back().method != blob.method) {
        throw Unreadable("scopes of another method");
    }
    return scopes;
}

} // namespace loomglass::hotspot
