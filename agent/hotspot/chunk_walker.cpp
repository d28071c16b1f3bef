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
    : metadata_(metadata), code_(structs), intern_(std::move(intern)) {
    forgetAddresses();
}

void ChunkWalker::forgetAddresses() {
    // Unlike zeros, these are in no real frame.
    recent_.assign(std::size_t{1} << recentBits, {~Address{0}, ~Address{0}});
    byAddress_.clear();
    bodies_.clear();
    if (siteFrames_.empty() || siteFrames_.size() > maxSiteFrames) {
        byCompileId_.clear();
        siteFrames_.assign(WalkedStack::stride, 0);
    }
}

inline const ChunkWalker::Site& ChunkWalker::siteAt(Address key, Address method) {
    Site& recent = recent_[key * 0x9E3779B97F4A7C15U >> (64 - recentBits)];
    return recent.key == key && recent.method == method ? recent : recall(recent, key, method);
}

[[gnu::noinline]] const ChunkWalker::Site& ChunkWalker::recall(Site& recent, Address key,
                                                               Address method) {
    const auto known = byAddress_.find(key);
    if (known != byAddress_.end() && known->second.method == method) {
        return recent = known->second;
    }
    Site site = method != 0 ? learnInterpreted(method, key) : learnCompiled(key);
    site.key = key;
    site.method = method;
    return recent = byAddress_[key] = site;
}

void ChunkWalker::walk(ChunkCopy chunk, WalkedStack& stack) {
    const auto word = [words = chunk.words](std::size_t index) {
        if (index >= words.size()) [[unlikely]] {
            throw Unreadable("a frame outside its chunk");
        }
        return words[index];
    };
    std::size_t size = stack.size_;
    bool holdsMonitor = stack.holdsMonitor_;

    // An interpreted callee extends its caller's frame, so a frame has two stack pointers.
    std::size_t sp = wordsBelowSp;
    std::size_t unextendedSp = sp;
    while (unextendedSp + wordsBelowSp < chunk.bottom && size < stack.limit_) {
        const std::size_t before = sp;
        const Address pc = word(sp - 1);
        const Site* site = nullptr;
        if (pc >= code_.interpreterStart() && pc < code_.interpreterEnd()) {
            const std::size_t fp = sp - 2 + word(sp - 2);
            const Address method = word(fp - methodSlot);
            const Address bytecode = word(fp - bytecodeSlot);
            // A native method has no bytecode to point at.
            site = &siteAt(bytecode != 0 ? bytecode : method, method);
            const bool isLast = fp + word(fp - localsSlot) + 1 >= chunk.bottom;
            sp = fp + 2;
            unextendedSp = isLast ? chunk.bottom : fp + word(fp - senderSpSlot);
        } else {
            site = &siteAt(pc, 0);
            if (site->originalPcEnd != 0) [[unlikely]] {
                site = &siteAt(word(unextendedSp + site->originalPcEnd - 1), 0);
            }
            sp = unextendedSp += site->frameWords;
        }
        if (sp <= before || unextendedSp > chunk.words.size() + wordsBelowSp) [[unlikely]] {
            throw Unreadable("frames that do not follow each other");
        }

        const std::size_t count = std::min<std::size_t>(site->frameCount, stack.limit_ - size);
        std::size_t copied = 0;
        do {
            std::memcpy(&stack.frames_[size + copied], &siteFrames_[site->firstFrame + copied],
                        WalkedStack::stride * sizeof(std::uint32_t));
        } while ((copied += WalkedStack::stride) < count);
        size += count;
        holdsMonitor |= site->holdsMonitor;
    }
    stack.size_ = size;
    stack.holdsMonitor_ = holdsMonitor;
}

const MethodBody& ChunkWalker::bodyOf(Address method) {
    const auto known = bodies_.find(method);
    return known != bodies_.end() ? known->second
                                  : bodies_.emplace(method, metadata_.body(method)).first->second;
}

ChunkWalker::Site ChunkWalker::siteOf(std::span<const Scope> scopes) {
    Site site{.firstFrame = static_cast<std::uint32_t>(siteFrames_.size() - WalkedStack::stride)};
    for (const Scope& scope : scopes) {
        const MethodBody& body = bodyOf(scope.method);
        site.holdsMonitor |= body.holdsMonitorAt(scope.bci);
        if (!body.method.hidden) {
            siteFrames_[site.firstFrame + site.frameCount++] =
                intern_(body.method, body.method.lineAt(scope.bci));
            // A stride's room stays at the end.
            siteFrames_.push_back(0);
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
    return siteOf(std::array{Scope{method, static_cast<std::int32_t>(bci)}});
}

ChunkWalker::Site ChunkWalker::learnCompiled(Address pc) {
    const Blob blob = code_.blobAt(pc);
    if (blob.method == 0 || blob.originalPcWord) {
        return {.frameWords = blob.frameWords,
                .originalPcEnd = blob.originalPcWord ? *blob.originalPcWord + 1 : 0};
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
