#include "agent/probes/census/thread_table.h"

namespace loomglass::agent {

void ThreadTable::beginCensus(std::uint32_t tick, bool keyframe) {
    rows_.beginCensus();
    changed_.clear();
    tick_ = tick;
    keyframe_ = keyframe;
    metInRoot_ = 0;
}

void ThreadTable::observe(Slot slot, const Observation& seen) {
    const bool isNew = slot == 0;
    if (isNew) {
        slot = rows_.add({.key = seen.id, .firstSeen = tick_, .since = tick_});
    }
    if (rows_.meet(slot) && seen.kind == wire::Kind::Virtual && seen.container == 0) {
        ++metInRoot_;
    }
    Row& row = rows_[slot];
    Row next = row;

    const auto frames = seen.frames.first(std::min(seen.frames.size(), maxStackDepth));
    if (!symbols_.stacks.holds(row.stack, frames)) {
        next.stack = symbols_.stacks.intern(frames);
    }
    // Names are either all alike or all different, so an index of them would only cost memory.
    if (!symbols_.texts.holds(row.name, seen.name)) {
        next.name = lastName_ = symbols_.texts.holds(lastName_, seen.name)
                                    ? lastName_
                                    : symbols_.texts.append(seen.name);
    }
    next.container = seen.container;
    next.resource = seen.resource;
    next.kind = seen.kind;
    next.activity = seen.activity;
    next.extent = frames.size() < seen.frames.size() ? wire::StackExtent::Cut : seen.extent;
    next.holdsCarrier = seen.holdsCarrier;
    const bool otherResource =
        next.resource != row.resource && next.resource != 0 && row.resource != 0;
    if (next.stack != row.stack || next.activity != row.activity || otherResource ||
        (seen.fingerprintDecides && seen.fingerprint != row.fingerprint)) {
        next.since = tick_;
    }

    if (keyframe_ || isNew || next != row) {
        changed_.emplace_back(next.key, slot, next.stack, next.name, next.container, next.resource,
                              next.firstSeen, next.since, next.kind, next.activity, next.extent,
                              next.holdsCarrier);
        row = next;
    }
    row.fingerprint = seen.fingerprint;
}

void ThreadTable::flushIfFull() {
    constexpr std::size_t rowsPerMessage = 2048;
    if (changed_.size() + ended_.size() / 8 >= rowsPerMessage) {
        flush();
    }
}

void ThreadTable::flush() {
    symbols_.flush(stream_);
    constexpr std::size_t overhead = 128;
    flatbuffers::FlatBufferBuilder builder(changed_.size() * sizeof(wire::Thread) + overhead);
    stream_.publish(
        protocol::Message::finish(builder, wire::CreateThreadsDirect(builder, &changed_, &ended_)));
    changed_.clear();
    ended_.clear();
}

void ThreadTable::endCensus() {
    rows_.sweep([&](Slot slot) {
        if (!keyframe_) {
            ended_.push_back(slot);
            flushIfFull();
        }
    });
    flush();
}

void ThreadTable::importFrom(const SymbolTable& old) {
    constexpr StackId unmoved = ~StackId{0};
    std::vector<StackId> moved(old.stacks.count(), unmoved);
    TextId lastOldName = lastName_ = 0;
    rows_.forEach([&](Slot, Row& row) {
        if (moved[row.stack] == unmoved) {
            moved[row.stack] = symbols_.importStack(old, row.stack);
        }
        row.stack = moved[row.stack];
        if (std::exchange(lastOldName, row.name) != row.name) {
            lastName_ = symbols_.texts.append(old.texts[row.name]);
        }
        row.name = lastName_;
    });
}

} // namespace loomglass::agent
