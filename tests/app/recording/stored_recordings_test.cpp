// Each format version has a file here for good. It is never made anew.

#include "app/session/file_session.h"
#include "models/findings/diagnosis.h"
#include "models/store/heap.h"
#include "models/store/traces.h"
#include "models/store/yields.h"
#include "tests/support/paths.h"
#include "tests/support/threads.h"

#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

TEST(StoredRecording, OfVersion1OpensWhole) {
    const SessionPtr session =
        openFileSession({testsDirectory() / "fixtures/recordings/version-1.lgr"}, {});
    EXPECT_THAT(session->warnings(), testing::IsEmpty());
    const SnapshotPtr last = session->latest();
    EXPECT_EQ(last->target.name, "shop-service.jar");
    EXPECT_EQ(last->stateCounts, (StateCounts{0, 0, 0, 1, 1234, 213, 5288, 3400, 0, 0}));
    EXPECT_THAT(framesOf(*last, threadNamed(*last, "transfer-south")),
                testing::Contains("shop.Warehouse.receive(Warehouse.java:39)"));
    EXPECT_EQ(last->yields->yields(), 1179);
    EXPECT_EQ(last->traces->all.at(0).status, TraceStatus::Returned);
    EXPECT_EQ(last->heap->count(HeapScope::All, false)->classes.at(0).count, 31'727);
    EXPECT_EQ(last->heap->sets->at(0).tagged, 1516);
    EXPECT_EQ(last->heap->memory->locals.at(0).name, "shop.Invoices.BUFFER");
    EXPECT_EQ(diagnose(*session, last).findings.at(0).kind, "deadlock");
    EXPECT_LT(session->at(WallTime(), {})->count(ThreadKind::Virtual), 10'136);
}

} // namespace
} // namespace loomglass::test
