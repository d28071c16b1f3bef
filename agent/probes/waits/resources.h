#pragma once

#include "agent/probes/census/java_view.h"
#include "agent/probes/census/slot_table.h"
#include "agent/probes/census/symbol_table.h"

namespace loomglass::agent {

/// The things that threads wait on, from one census to the next. It keeps none of them alive.
class Resources {
public:
    struct Entry {
        /// An object's identity hash; for anything else, a number above those.
        std::uint64_t key = 0;
        /// Tells objects with equal hashes apart. See `ofObject` for when there is none.
        jvm::WeakRef witness;
        TextId type = 0;
        TextId label = 0;
        /// Of the facts that were last sent; 0 if none were.
        std::uint64_t digest = 0;
        /// The thread whose end this latch announces.
        std::int64_t joined = 0;
        wire::ResourceKind kind = wire::ResourceKind::Other;
        /// It has an owner, a count or a queue, to be read once in each census.
        bool hasState = false;
    };

    Resources(const JavaView& java, SymbolTable& symbols, Stream& stream)
        : java_(java), symbols_(symbols), stream_(stream) {}

    SlotTable<Entry>& entries() { return entries_; }

    /// None of these meets the entry. A monitor and a park blocker are different resources.
    Slot ofObject(jobject object, wire::ResourceKind kind, TextId type);
    Slot findMonitor(jobject object);
    /// For what has no object to hand; `identity` is unique within the kind.
    Slot ofIdentity(wire::ResourceKind kind, std::uint64_t identity, TextId type, TextId label = 0);

    void beginCensus(bool keyframe);
    /// Publishes the facts if they are new. The entry supplies what it knows itself.
    void report(Slot slot, wire::ResourceT facts);
    void endCensus();
    void importFrom(const SymbolTable& old);

private:
    void flush();

    const JavaView& java_;
    SymbolTable& symbols_;
    Stream& stream_;
    SlotTable<Entry> entries_;
    wire::ResourcesT pending_;
};

} // namespace loomglass::agent
