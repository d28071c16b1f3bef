#include "agent/hotspot/chunk_walker.h"

namespace loomglass::hotspot {
namespace {

// An interpreted frame on x86-64, in words below its frame pointer. In a chunk, its links are
// offsets from that pointer.
constexpr std::size_t senderSpSlot = 1;
constexpr std::size_t methodSlot = 3;
constexpr std::size_t localsSlot = 7;
constexpr std::size_t bytecodeSlot = 8;

constexpr std::size_t maxSiteFrames = 1U << 20;

} // namespace

ChunkWalker::ChunkWalker(const VmStructs& structs, const Metadata& metadata, InternFrame intern)
    : metadata_(metadata), code_(structs), intern_(std::move(intern)) {}

void ChunkWalker::forgetAddresses() {
    byAddress_.clear();
    bodies_.clear();
    if (siteFrames_.size() > maxSiteFrames) {
        byCompileId_.clear();
        siteFrames_.clear();
    }
}

inline const ChunkWalker::Site& ChunkWalker::interpretedSite(Address method, Address bytecode) {
    // A native method has no bytecode to point at.
    const Address key = bytecode != 0 ? bytecode : method;
    const auto known = byAddress_.find(key);
    if (known != byAddress_.end() && known->second.method == method) [[likely]] {
        return known->second;
    }
    return byAddress_.insert_or_assign(key, learnInterpreted(method, bytecode)).first->second;
}

inline const ChunkWalker::Site& ChunkWalker::compiledSite(Address pc) {
    const auto known = byAddress_.find(pc);
    if (known != byAddress_.end() && known->second.frameWords != 0) [[likely]] {
        return known->second;
    }
    return byAddress_.insert_or_assign(pc, learnCompiled(pc)).first->second;
}

void ChunkWalker::walk(ChunkCopy chunk, WalkedStack& stack) {
    const auto word = [&](std::size_t index) {
        if (index >= chunk.words.size()) [[unlikely]] {
            throw Unreadable("a frame outside its chunk");
        }
        return chunk.words[index];
    };
    const auto append = [&](const Site& site) {
        for (std::uint32_t i = 0; i < site.frameCount; ++i) {
            stack.frames.push_back(siteFrames_[site.firstFrame + i]);
        }
        stack.holdsMonitor |= site.holdsMonitor;
    };

    // An interpreted callee extends its caller's frame, so a frame has two stack pointers.
    std::size_t sp = wordsBelowSp;
    std::size_t unextendedSp = sp;
    while (unextendedSp + wordsBelowSp < chunk.bottom) {
        const std::size_t before = sp;
        const Address pc = word(sp - 1);
        if (pc >= code_.interpreterStart() && pc < code_.interpreterEnd()) {
            const std::size_t fp = sp - 2 + word(sp - 2);
            append(interpretedSite(word(fp - methodSlot), word(fp - bytecodeSlot)));
            if (fp + word(fp - localsSlot) + 1 >= chunk.bottom) {
                return;
            }
            sp = fp + 2;
            unextendedSp = fp + word(fp - senderSpSlot);
        } else {
            const Site* site = &compiledSite(pc);
            if (site->originalPcWord) [[unlikely]] {
                site = &compiledSite(word(unextendedSp + *site->originalPcWord));
            }
            append(*site);
            sp = unextendedSp += site->frameWords;
        }
        if (sp <= before || unextendedSp > chunk.words.size() + wordsBelowSp) [[unlikely]] {
            throw Unreadable("frames that do not follow each other");
        }
    }
}

const MethodBody& ChunkWalker::bodyOf(Address method) {
    const auto known = bodies_.find(method);
    return known != bodies_.end() ? known->second
                                  : bodies_.emplace(method, metadata_.body(method)).first->second;
}

ChunkWalker::Site ChunkWalker::siteOf(std::span<const Scope> scopes) {
    Site site{.firstFrame = static_cast<std::uint32_t>(siteFrames_.size())};
    for (const Scope& scope : scopes) {
        const MethodBody& body = bodyOf(scope.method);
        site.holdsMonitor |= body.holdsMonitorAt(scope.bci);
        if (!body.method.hidden) {
            siteFrames_.push_back(intern_(body.method, body.method.lineAt(scope.bci)));
            ++site.frameCount;
        }
    }
    return site;
}

ChunkWalker::Site ChunkWalker::learnInterpreted(Address method, Address bytecode) {
    const MethodBody& body = bodyOf(method);
    const Address bci = body.method.native ? 0 : bytecode - body.code;
    if (bci > body.codeSize) {
        throw Unreadable("a bytecode pointer outside its method");
    }
    Site site = siteOf(std::array{Scope{method, static_cast<std::int32_t>(bci)}});
    site.method = method;
    return site;
}

ChunkWalker::Site ChunkWalker::learnCompiled(Address pc) {
    const Blob blob = code_.blobAt(pc);
    if (blob.method == 0 || blob.originalPcWord) {
        return {.frameWords = blob.frameWords, .originalPcWord = blob.originalPcWord};
    }
    const std::pair key(blob.compileId, pc);
    if (const auto known = byCompileId_.find(key); known != byCompileId_.end()) {
        return known->second;
    }
    Site site = siteOf(bodyOf(blob.method).method.native ? std::vector{Scope{blob.method}}
                                                         : code_.scopesAt(blob, pc));
    site.frameWords = blob.frameWords;
    return byCompileId_[key] = site;
}

} // namespace loomglass::hotspot
