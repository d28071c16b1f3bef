#include "models/analysis/stack_weights.h"

namespace loomglass {
namespace {

class StackScale {
public:
    explicit StackScale(const Symbols& symbols) : sums_(symbols.stackCount() * 2) {}

    void add(const Thread& thread, std::int64_t weight) {
        sums_.at(std::size_t{thread.stack} * 2 + (thread.stackCut ? 1 : 0)) += weight;
    }

    std::vector<StackWeight> weights() const {
        std::vector<StackWeight> result;
        for (std::size_t i = 0; i < sums_.size(); ++i) {
            if (sums_[i] > 0) {
                result.push_back({static_cast<StackId>(i / 2), i % 2 == 1, sums_[i]});
            }
        }
        return result;
    }

private:
    std::vector<std::int64_t> sums_;
};

} // namespace

bool countsTowards(const Thread& thread, Weight weight) {
    using enum ThreadState;
    if (weight == Weight::Threads || thread.kind == ThreadKind::Carrier) {
        return weight == Weight::Threads;
    }
    if (weight == Weight::TimeWaiting) {
        return thread.state == Queued || thread.state == Lock || thread.state == Io ||
               thread.state == Sleep || thread.state == Wait;
    }
    // The JVM calls its stackless service threads runnable however long they idle.
    return thread.stack != 0 && thread.state == (weight == Weight::TimeRunning ? Running : Pinned);
}

std::vector<StackWeight> weighByThreads(const Snapshot& snapshot,
                                        std::span<const ThreadIndex> threads) {
    StackScale scale(snapshot.symbols);
    for (const ThreadIndex index : threads) {
        scale.add(snapshot.threads[index], 1);
    }
    return scale.weights();
}

std::vector<StackWeight> weighByTime(std::span<const SnapshotPtr> looks, const ThreadChoice& choice,
                                     Weight weight, const Work& work) {
    StackScale scale(looks.back()->symbols);
    for (std::size_t i = 1; i < looks.size(); ++i) {
        work.advance(static_cast<double>(i) / static_cast<double>(looks.size()));
        const Snapshot& look = *looks[i];
        const auto interval =
            std::chrono::duration_cast<std::chrono::microseconds>(look.time - looks[i - 1]->time);
        for (const ThreadIndex index : choice.select(look)) {
            if (countsTowards(look.threads[index], weight)) {
                scale.add(look.threads[index], interval.count());
            }
        }
    }
    return scale.weights();
}

std::vector<SnapshotPtr> looksUpTo(const Session& session, WallTime from, SnapshotPtr last,
                                   std::size_t most, const Work& work) {
    std::vector<Moment> moments = session.moments();
    std::erase_if(moments,
                  [&](const Moment& each) { return each.time < from || each.time >= last->time; });
    std::vector<SnapshotPtr> looks;
    const std::size_t count = std::min(moments.size(), most - 1);
    for (std::size_t i = 0; i < count; ++i) {
        SnapshotPtr look = session.at(moments[i * moments.size() / count].time, work);
        if (look && look->time < last->time && (looks.empty() || looks.back()->time < look->time)) {
            looks.push_back(std::move(look));
        }
    }
    looks.push_back(std::move(last));
    return looks;
}

} // namespace loomglass
