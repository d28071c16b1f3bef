#include "tests/agent/heap/heap_target.h"
#include "tests/ui/support/window_driver.h"
#include "ui/widgets/table.h"

#include <QInputDialog>
#include <QPlainTextEdit>

namespace loomglass::test {
namespace {

class HeapPageTest : public testing::Test, public WindowDriver {};

TEST_F(HeapPageTest, CountsFindsHoldersAndWatchesASetDie) {
    TargetJvm jvm(25, "HeapSubject");
    obey(jvm, "motes 400");
    window().showSession(jvm.attach());
    workspace().showPage("Heap");
    awaitText("Not counted yet");

    click("Count");
    type("Find a class", "subject$mote");
    clickCell("Classes", cell("Classes", 2, "400"));
    click("Find holders");
    cell("Roots", 0, "static field: HeapSubject.motes");

    click("Thread memory");
    cell("ThreadLocals", 0, "HeapSubject.CURRENT");

    click("Classes");
    click("Tag instances…");
    window().findChild<QInputDialog*>()->accept();
    cell("Tag sets", 0, "HeapSubject$Mote");
    obey(jvm, "drop 150");
    obey(jvm, "gc");
    cell("Tag sets", 4, "150");
    await("the living objects",
          [&] { return find<Table>("Objects of the set").model()->rowCount() == 200; });

    clickCell("Objects of the set", cell("Objects of the set", 1, "HeapSubject$Mote"));
    cell("Fields of the object", 1, "HeapSubject$Mote");
    click("Path from a root");
    EXPECT_TRUE(
        find<QPlainTextEdit>("Path").toPlainText().startsWith("static field: HeapSubject.motes"));

    click("Remove");
    awaitText("No tag sets");
}

} // namespace
} // namespace loomglass::test
