#include "agent/probes/waits/resources.h"

#include <boost/container_hash/hash.hpp>

namespace loomglass::agent {
namespace {

constexpr int kindShift = 56;

} // namespace

Slot Resources::ofObject(jobject object, wire::ResourceKind kind, TextId type) {
    const std::uint32_t hash = java_.jvmti.identityHash(object);
    const bool isMonitor = kind == wire::ResourceKind::Monitor;
    Slot slot = entries_.find(hash, [&](const Entry& entry) {
        return (entry.kind == wire::ResourceKind::Monitor) == isMonitor && entry.type == type &&
               (!entry.witness || java_.heap.same(object, entry.witness.get()));
    });
    if (slot == 0) {
        slot = entries_.add({.key = hash, .type = type, .kind = kind});
    }
    // Every weak reference lengthens the target's collections. Past this many objects, one gets a
    // witness only when it has a second waiter; until then its class and hash stand for it.
    constexpr std::size_t alwaysWitnessed = 20'000;
    if (Entry& entry = entries_[slot];
        !entry.witness && (entries_.size() <= alwaysWitnessed || entries_.wasMet(slot))) {
        entry.witness = {java_.jni, object};
    }
    return slot;
}

Slot Resources::findMonitor(jobject object) {
    return entries_.find(java_.jvmti.identityHash(object), [&](const Entry& entry) {
        return entry.kind == wire::ResourceKind::Monitor &&
               java_.heap.same(object, entry.witness.get());
    });
}

Slot Resources::ofIdentity(wire::ResourceKind kind, std::uint64_t identity, TextId type,
                           TextId label) {
    const std::uint64_t key = std::uint64_t{static_cast<std::uint8_t>(kind)} << kindShift |
                              (identity & ((std::uint64_t{1} << kindShift) - 1));
    const Slot slot = entries_.find(key, [&](const Entry& entry) { return entry.label == label; });
    if (slot == 0) {
        return entries_.add({.key = key, .type = type, .label = label, .kind = kind});
    }
    entries_[slot].type = type;
    return slot;
}

void Resources::beginCensus(bool keyframe) {
    entries_.beginCensus();
    pending_.changed.clear();
    if (keyframe) {
        entries_.forEach([](Slot, Entry& entry) { entry.digest = 0; });
    }
}

void Resources::report(Slot slot, wire::ResourceT facts) {
    Entry& entry = entries_[slot];
    facts.slot = slot;
    facts.kind = entry.kind;
    facts.type = entry.type;
    facts.label = entry.label;
    facts.hash = entry.key >> kindShift == 0 ? static_cast<std::uint32_t>(entry.key) : 0;
    const std::uint64_t digest =
        boost::hash_value(std::tie(facts.kind, facts.ownership, facts.type, facts.owner,
                                   facts.count, facts.queue, facts.readers)) |
        1;
    if (std::exchange(entry.digest, digest) != digest) {
        pending_.changed.push_back(std::make_unique<wire::ResourceT>(std::move(facts)));
    }
    constexpr std::size_t resourcesPerMessage = 2048;
    if (pending_.changed.size() >= resourcesPerMessage) {
        flush();
    }
}

void Resources::flush() {
    if (!pending_.changed.empty()) {
        symbols_.flush(stream_);
        stream_.publish(protocol::Message::pack(pending_));
        pending_.changed.clear();
    }
}

void Resources::endCensus() {
    entries_.sweep([](Slot) {});
    entries_.forEach([&](Slot slot, const Entry& entry) {
        if (entry.digest == 0) {
            report(slot, {});
        }
    });
    flush();
}

void Resources::importFrom(const SymbolTable& old) {
    entries_.forEach([&](Slot, Entry& entry) {
        entry.type = symbols_.import(old, entry.type);
        entry.label = symbols_.import(old, entry.label);
    });
}

} // namespace loomglass::agent
