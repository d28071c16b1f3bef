#include "models/analysis/diff.h"
#include "models/analysis/flame_layout.h"
#include "tests/support/snapshot_builder.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

CallTree callTreeOf(const std::vector<std::string>& stacks, const CallTreeOptions& options = {}) {
    SnapshotBuilder builder;
    for (const std::string& stack : stacks) {
        builder.add("", ThreadState::Wait, stack);
    }
    const SnapshotPtr snapshot = builder.publish();
    return {snapshot->symbols, weighByThreads(*snapshot, Filter().select(*snapshot)), options};
}

std::string outlineOf(const CallTree& tree, CallTree::NodeId id = CallTree::root) {
    std::string text = fmt::format("{}={}", tree.labelOf(id).name, tree[id].weight);
    for (auto child = tree[id].firstChild; child != 0; child = tree[child].nextSibling) {
        text += "[" + outlineOf(tree, child) + "]";
    }
    return text;
}

TEST(CallTree, MergesByMethodInEitherDirection) {
    const std::vector<std::string> stacks{"A.z:1 A.run:1", "A.b:2 A.run:2", "A.b:3 A.go:1", ""};
    EXPECT_EQ(outlineOf(callTreeOf(stacks)),
              "All=4[(no stack)=1][A.go=1[A.b=1]][A.run=2[A.b=1][A.z=1]]");
    EXPECT_EQ(outlineOf(callTreeOf(stacks, {.bottomUp = true})),
              "All=4[(no stack)=1][A.b=2[A.go=1][A.run=1]][A.z=1[A.run=1]]");
}

TEST(CallTree, FoldsJdkFramesAndRecursion) {
    EXPECT_EQ(outlineOf(callTreeOf({"java.P.park:1 java.L.lock:1 A.run:1"}, {.foldJdk = true})),
              "All=1[A.run=1[java.L.lock=1]]");
    EXPECT_EQ(outlineOf(callTreeOf({"A.c:1 A.c:2 A.b:1 A.a:1 A.b:1 A.a:1", "A.c:1 A.b:1 A.a:1"},
                                   {.foldRecursion = true})),
              "All=2[A.a=2[A.b=2[A.c=2]]]");
}

TEST(CallTree, ASearchCountsEachStackOnce) {
    const CallTree tree = callTreeOf({"Pool.take:1 Pool.get:1 A.run:1", "Pool.take:1", "A.run:1"});
    EXPECT_EQ(tree.search("pool").weight, 2);
    EXPECT_EQ(tree.search("").weight, 0);
}

TEST(FlameLayout, AZoomedNodeTakesTheWidthAndOutlivesARefresh) {
    const CallTree old = callTreeOf({"A.gone:1 A.run:1"});
    const CallTree tree = callTreeOf({"A.go:1", "A.a:1 A.run:1", "A.b:1 A.run:1", "A.b:1 A.run:1"});
    std::vector<std::string> boxes;
    for (const FlameBox& box : layOutFlame(tree, tree.follow(old, 2), 300, 101)) {
        boxes.push_back(fmt::format("{} {}+{}", tree.labelOf(box.node).name, box.left, box.width));
    }
    EXPECT_THAT(boxes, testing::ElementsAre("All 0+300", "A.run 0+300", "A.b 100+200"));
}

TEST(StackWeights, EachLookStandsForTheTimeSinceTheOneBefore) {
    SnapshotBuilder builder;
    builder.add("", ThreadState::Lock, "A.wait:1");
    std::vector<SnapshotPtr> looks{builder.publish()};
    for (const int seconds : {1, 4}) {
        builder.store().draft().time += std::chrono::seconds(seconds);
        builder.add("", ThreadState::Pinned, "A.pin:1");
        looks.push_back(builder.publish());
    }
    EXPECT_EQ(weighByTime(looks, {}, Weight::TimeWaiting, {}).at(0).weight, 5'000'000);
    EXPECT_EQ(weighByTime(looks, {}, Weight::TimePinned, {}).at(0).weight, 9'000'000);
    EXPECT_TRUE(weighByTime(looks, {}, Weight::TimeRunning, {}).empty());
}

TEST(Diff, MatchesGroupsOfDifferentStoresByContent) {
    SnapshotBuilder before;
    SnapshotBuilder after;
    after.stack("Other.ids:1");
    for (const auto* stack : {"A.stay:1", "A.shrink:1", "A.shrink:1", "A.go:1", "A.grow:1"}) {
        before.add("", ThreadState::Wait, stack);
    }
    for (const auto* stack :
         {"A.stay:1", "A.grow:1", "A.grow:1", "A.shrink:1", "A.grow:1", "A.come:1"}) {
        after.add("", ThreadState::Wait, stack);
    }
    const Diff diff = diffSnapshots(before.publish(), after.publish(), {}, false);
    std::vector<std::string> changes;
    changes.reserve(diff.changes.size());
    for (const GroupChange& each : diff.changes) {
        changes.push_back(fmt::format("{} {} {}",
                                      diff.homeOf(each).symbols.titleFrame(each.key.stack)->method,
                                      nameOf(each.change()), each.growth()));
    }
    EXPECT_THAT(changes, testing::ElementsAre("grow grew 2", "come came 1", "shrink shrank -1",
                                              "go went -1"));
    EXPECT_THAT(diff.unmoved.members, testing::UnorderedElementsAre(0, 4));

    before.store().draft().target.pid = 1;
    after.store().draft().target.pid = 2;
    EXPECT_TRUE(
        diffSnapshots(before.publish(), after.publish(), {}, false).unmoved.members.empty());
}

TEST(Diff, AThreadThatCameBackHasMoved) {
    SnapshotBuilder builder;
    builder.add("looper", ThreadState::Sleep, "A.nap:1");
    builder.add("sleeper", ThreadState::Sleep, "A.nap:1");
    const SnapshotPtr before = builder.publish();
    builder.store().draft().now = 100;
    builder.store().draft().threads.edit(0).since = 50;
    EXPECT_THAT(diffSnapshots(before, builder.publish(), {}, true).unmoved.members,
                testing::ElementsAre(1));
}

} // namespace
} // namespace loomglass::test
