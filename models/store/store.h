#pragma once

#include "models/store/snapshot.h"
#include "models/store/symbol_table.h"

namespace loomglass {

/// The next snapshot, while a source fills it. It belongs to one thread.
class Store {
public:
    static constexpr std::size_t maxThreads = 20'000'000;

    Store();

    /// Set threads with `put`, which keeps the counts; edit everything else here.
    Snapshot& draft() { return draft_; }
    const Snapshot& draft() const { return draft_; }
    SymbolTable& symbols() { return symbols_; }

    TextId addText(std::string_view text);
    /// A thread whose id is 0 leaves a gap. Throws if `index` is past `maxThreads`.
    void put(ThreadIndex index, const Thread& thread);
    void add(const Thread& thread) { put(static_cast<ThreadIndex>(draft_.threads.size()), thread); }

    /// Forgets threads, texts, containers, resources and carriers. Frames and stacks stay.
    void clear();

    SnapshotPtr publish() const { return std::make_shared<const Snapshot>(draft_); }

private:
    void tally(const Thread& thread, int change);

    Snapshot draft_;
    SymbolTable symbols_{draft_.symbols};
};

} // namespace loomglass
