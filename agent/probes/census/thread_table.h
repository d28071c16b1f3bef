#pragma once

#include "agent/probes/census/slot_table.h"
#include "agent/probes/census/symbol_table.h"

namespace loomglass::agent {

/// Stacks are cut after this many frames, and names after this many characters.
inline constexpr std::size_t maxStackDepth = 4096;
inline constexpr std::int32_t maxNameLength = 4096;

/// What one look at a thread found.
struct Observation {
    std::int64_t id = 0;
    std::string_view name;
    std::span<const FrameId> frames;
    Slot container = 0;
    Slot resource = 0;
    /// If this is what it was, the thread has very likely not run in between.
    std::uint32_t fingerprint = 0;
    /// Whether a different fingerprint means that it has run. A collection changes those of stacks.
    bool fingerprintDecides = true;
    wire::Kind kind = wire::Kind::Virtual;
    wire::Activity activity = wire::Activity::Unknown;
    wire::StackExtent extent = wire::StackExtent::Whole;
    bool holdsCarrier = false;
};

/// Remembers every thread from one census to the next, and publishes what has changed.
class ThreadTable {
public:
    struct Row {
        std::int64_t key = 0;
        StackId stack = 0;
        TextId name = 0;
        Slot container = 0;
        Slot resource = 0;
        std::uint32_t firstSeen = 0;
        std::uint32_t since = 0;
        std::uint32_t fingerprint = 0;
        wire::Kind kind{};
        wire::Activity activity{};
        wire::StackExtent extent{};
        bool holdsCarrier = false;

        bool operator==(const Row&) const = default;
    };
    static_assert(sizeof(Row) == 40);

    ThreadTable(SymbolTable& symbols, Stream& stream) : symbols_(symbols), stream_(stream) {}

    Slot find(std::int64_t id) { return rows_.find(id); }
    const Row& operator[](Slot slot) { return rows_[slot]; }
    /// Calls `visit(slot, row)` for each thread of the last census.
    template <class Visit>
    void forEach(Visit visit) {
        rows_.forEach(visit);
    }
    bool wasMet(Slot slot) { return slot != 0 && rows_.wasMet(slot); }
    /// Virtual threads of the root container that this census has met.
    std::uint64_t metInRoot() const { return metInRoot_; }

    void beginCensus(std::uint32_t tick, bool keyframe);
    /// `slot` is what `find` gave. This makes no call into the JVM or the kernel.
    void observe(Slot slot, const Observation& seen);
    /// Publishes if enough has gathered, so that clients work while the census goes on.
    void flushIfFull();
    void endCensus();

    /// Moves the rows' symbols over from the table that `symbols` has replaced.
    void importFrom(const SymbolTable& old);

private:
    void flush();

    SymbolTable& symbols_;
    Stream& stream_;
    SlotTable<Row> rows_;
    std::vector<wire::Thread> changed_;
    std::vector<Slot> ended_;
    std::uint32_t tick_ = 0;
    bool keyframe_ = false;
    std::uint64_t metInRoot_ = 0;
    TextId lastName_ = 0;
};

} // namespace loomglass::agent
