#include "models/items/flame.h"

namespace loomglass {

Flame buildFlame(const Session& session, const ThreadScope& scope, WallTime from, Weight weight,
                 const CallTreeOptions& options, const Work& work) {
    const View& view = scope.view();
    if (weight == Weight::Threads) {
        return {view,
                weight,
                options,
                1,
                {},
                CallTree(view.snapshot->symbols, weighByThreads(*view.snapshot, view.threads),
                         options, work)};
    }
    // Each look costs a pass over its threads.
    const std::size_t most =
        std::clamp<std::size_t>(16'000'000 / (view.snapshot->threads.size() + 1), 16, 256);
    const std::vector<SnapshotPtr> looks = looksUpTo(session, from, view.snapshot, most, work);
    return {view,
            weight,
            options,
            looks.size(),
            looks.back()->time - looks.front()->time,
            CallTree(view.snapshot->symbols, weighByTime(looks, scope.choice(), weight, work),
                     options, work)};
}

std::vector<ThreadIndex> Flame::threadsIn(CallTree::NodeId node) const {
    const std::vector<bool> inside = tree.subtree(node);
    std::vector<ThreadIndex> threads;
    std::ranges::copy_if(view.threads, std::back_inserter(threads), [&](ThreadIndex index) {
        const Thread& thread = view.snapshot->threads[index];
        const auto end = tree.endOf(thread);
        return end && inside[*end] && countsTowards(thread, weight);
    });
    return threads;
}

Selection Flame::selectionFor(CallTree::NodeId node) const {
    const Grouping grouping = groupThreads(*view.snapshot, threadsIn(node));
    if (grouping.groups.empty()) {
        return {};
    }
    Selection selection{.group = grouping.groups.front().key};
    const Symbols& symbols = view.snapshot->symbols;
    const Stack stack = symbols.stack(selection.group->stack);
    const auto frame = std::ranges::find_if(stack, [&](FrameId id) {
        return methodName(symbols.frame(id)) == tree.labelOf(node).name;
    });
    if (frame != stack.end()) {
        selection.frame = frame - stack.begin();
    }
    return selection;
}

} // namespace loomglass
