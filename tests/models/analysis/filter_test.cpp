#include "models/analysis/filter.h"
#include "models/analysis/groups.h"
#include "tests/support/snapshot_builder.h"

#include <gmock/gmock.h>

namespace loomglass {
namespace {

using testing::ElementsAre;

SnapshotPtr shopThreads() {
    test::SnapshotBuilder builder;
    builder.store().draft().containers.append({builder.store().addText("Executor@1")});
    builder.add("http 1", ThreadState::Lock, "shop.Pool.take:12 shop.Checkout.run");
    builder.add("http 2", ThreadState::Sleep, "java.lang.Thread.sleep shop.Mailer.run");
    builder.add("", ThreadState::Lock, "shop.Pool.take:12 shop.Checkout.run", {.container = 1});
    builder.add("main", ThreadState::Wait, "shop.Main.main", {.kind = ThreadKind::Platform});
    return builder.publish();
}

std::vector<ThreadIndex> selected(std::string_view expression) {
    return Filter(expression).select(*shopThreads());
}

TEST(Filter, MatchesEachField) {
    EXPECT_THAT(selected("state:lock,wait"), ElementsAre(0, 2, 3));
    EXPECT_THAT(selected("kind:platform"), ElementsAre(3));
    EXPECT_THAT(selected("name:\"HTTP 2\""), ElementsAre(1));
    EXPECT_THAT(selected("frame:Pool.java:12"), ElementsAre(0, 2));
    EXPECT_THAT(selected("container:executor"), ElementsAre(2));
    EXPECT_THAT(selected("id:2"), ElementsAre(1));
    EXPECT_THAT(selected("mai"), ElementsAre(1, 3));
}

TEST(Filter, CombinesAndNegatesTerms) {
    EXPECT_THAT(selected("  state:lock -name:http "), ElementsAre(2));
    EXPECT_THAT(selected("!checkout !kind:platform"), ElementsAre(1));
}

TEST(Filter, IgnoresATermThatIsStillBeingTyped) {
    EXPECT_THAT(selected("state: -"), ElementsAre(0, 1, 2, 3));
}

TEST(Filter, NamesTheChoicesForAnUnknownState) {
    EXPECT_THAT([] { Filter("state:blocked").empty(); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("pinned, lock")));
}

TEST(Groups, ComeLargestFirstWithTheirThreads) {
    const SnapshotPtr snapshot = shopThreads();
    const Grouping grouping = groupThreads(*snapshot, Filter().select(*snapshot));
    ASSERT_EQ(grouping.groups.size(), 3);
    const auto largest = grouping.membersOf(grouping.groups[0]);
    EXPECT_THAT(std::vector(largest.begin(), largest.end()), ElementsAre(0, 2));
    EXPECT_EQ(toString(*snapshot->symbols.titleFrame(grouping.groups[1].key.stack)),
              "shop.Mailer.run(Mailer.java:1)");
}

} // namespace
} // namespace loomglass
