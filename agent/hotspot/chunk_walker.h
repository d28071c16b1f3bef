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

struct WalkedStack {
    /// Innermost first, without hidden frames.
    std::vector<std::uint32_t> frames;
    bool holdsMonitor = false;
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
        /// The interpreted frame's `Method*`, which must agree with its bytecode pointer.
        Address method = 0;
        std::uint32_t frameWords = 0;
        std::uint32_t firstFrame = 0;
        std::uint32_t frameCount = 0;
        std::optional<std::uint32_t> originalPcWord;
        bool holdsMonitor = false;
    };

    const Site& interpretedSite(Address method, Address bytecode);
    const Site& compiledSite(Address pc);
    Site learnInterpreted(Address method, Address bytecode);
    Site learnCompiled(Address pc);
    Site siteOf(std::span<const Scope> scopes);
    const MethodBody& bodyOf(Address method);

    const Metadata& metadata_;
    CodeCache code_;
    InternFrame intern_;
    std::vector<std::uint32_t> siteFrames_;
    boost::unordered_flat_map<Address, Site> byAddress_;
    boost::unordered_flat_map<Address, MethodBody> bodies_;
    /// Outlives `forgetAddresses`, since a compile id is never reused.
    boost::unordered_flat_map<std::pair<std::int32_t, Address>, Site> byCompileId_;
};

} // namespace loomglass::hotspot
