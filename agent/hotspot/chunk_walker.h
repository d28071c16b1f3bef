#pragma once

#include "agent/hotspot/code_cache.h"
#include "agent/hotspot/metadata.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <functional>

namespace loomglass::hotspot {

/// The words below a chunk's `sp` that belong to its top frame: a frame pointer and a pc.
inline constexpr std::int32_t wordsBelowSp = 2;

/// A copy of a stack chunk from `sp - wordsBelowSp` to its end. Nothing in it is trusted.
struct ChunkCopy {
    std::span<const Address> words;
    /// The chunk's `bottom`, as a position in `words`.
    std::size_t bottom = 0;
};

class WalkedStack {
public:
    /// It holds one frame more than `maxDepth`, so that a cut shows.
    explicit WalkedStack(std::size_t maxDepth) : limit_(maxDepth + 1), frames_(limit_ + stride) {}

    /// Innermost first, without hidden frames.
    std::span<const std::uint32_t> frames() const { return {frames_.data(), size_}; }
    bool holdsMonitor() const { return holdsMonitor_; }

    void clear() {
        size_ = 0;
        holdsMonitor_ = false;
    }

private:
    friend class ChunkWalker;

    /// Frames are copied this many at a time, whatever their number, which saves a branch.
    static constexpr std::size_t stride = 8;

    std::size_t limit_;
    std::vector<std::uint32_t> frames_;
    std::size_t size_ = 0;
    bool holdsMonitor_ = false;
};

/// Turns the frozen frames of an unmounted thread into Java frames, with no help from the JVM. A
/// table per return address makes that one lookup a physical frame.
class ChunkWalker {
public:
    /// Gives the id of the frame for a line of a method.
    using InternFrame = std::function<std::uint32_t(const jvm::Method&, std::int32_t line)>;

    ChunkWalker(const VmStructs& structs, const Metadata& metadata, InternFrame intern);

    /// Appends the chunk's frames. Throws `Unreadable` if its words are no stack.
    void walk(ChunkCopy chunk, WalkedStack& stack);

    /// Call this whenever code or classes may have been unloaded, as their addresses are reused.
    void forgetAddresses();

private:
    /// What a physical frame stands for.
    struct Site {
        /// A return address, or an interpreted frame's bytecode pointer.
        Address key = 0;
        /// The interpreted frame's `Method*`, which must agree with that; else 0.
        Address method = 0;
        std::uint32_t frameWords = 0;
        std::uint32_t firstFrame = 0;
        /// For a deoptimisation handler, one more than the word that has the real return address.
        std::uint32_t originalPcEnd = 0;
        std::uint16_t frameCount = 0;
        bool holdsMonitor = false;
    };
    static constexpr int recentBits = 12;

    const Site& siteAt(Address key, Address method);
    const Site& recall(Site& recent, Address key, Address method);
    Site learnInterpreted(Address method, Address bytecode);
    Site learnCompiled(Address pc);
    Site siteOf(std::span<const Scope> scopes);
    const MethodBody& bodyOf(Address method);

    const Metadata& metadata_;
    CodeCache code_;
    InternFrame intern_;
    std::vector<std::uint32_t> siteFrames_;
    /// A direct-mapped cache before `byAddress_`: one load, where the next frame waits for it.
    std::vector<Site> recent_;
    boost::unordered_flat_map<Address, Site> byAddress_;
    boost::unordered_flat_map<Address, MethodBody> bodies_;
    /// Outlives `forgetAddresses`, since a compile id is never reused.
    boost::unordered_flat_map<std::pair<std::int32_t, Address>, Site> byCompileId_;
};

} // namespace loomglass::hotspot
