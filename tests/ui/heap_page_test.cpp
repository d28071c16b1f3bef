#include "tests/agent/heap/heap_target.h"
#include "tests/ui/support/window_driver.h"
#include "ui/widgets/table.h"

#include <QInputDialog>
#include <QPlainTextEdit>

namespace loomglass::test {
namespace {

class HeapPageTest : public testing::Test, public WindowDriver {
protected:
    /// Waits for a table's first row to have this text in a column.
    void awaitCell(const QString& table, int column, const QString& text) {
        const QAbstractItemModel& model = *find<Table>(table).model();
        await(table + " to show " + text, [&] { return model.index(0, column).data() == text; });
    }

    void pickFirstRow(const QString& table) {
        auto& view = find<Table>(table);
        view.setCurrentIndex(view.model()->index(0, 0));
    }

    void clickWhenReady(const QString& button) {
        await(button + " to be enabled", [&] { return find(button).isEnabled(); });
        click(button);
    }
};

TEST_F(HeapPageTest, CountsFindsHoldersAndWatchesASetDie) {
    TargetJvm jvm(25, "HeapSubject");
    obey(jvm, "motes 400");
    window().showSession(jvm.attach());
    workspace().showPage("Heap");
    awaitText("Not counted yet");

    clickWhenReady("Count");
    type("Find a class", "subject$mote");
    awaitCell("Classes", 2, "400");
    pickFirstRow("Classes");
    clickWhenReady("Find holders");
    awaitCell("Roots", 0, "static field: HeapSubject.motes");

    click("Thread memory");
    awaitCell("ThreadLocals", 0, "HeapSubject.CURRENT");

    click("Classes");
    clickWhenReady("Tag instances…");
    window().findChild<QInputDialog*>()->accept();
    awaitCell("Tag sets", 0, "HeapSubject$Mote");
    obey(jvm, "drop 150");
    obey(jvm, "gc");
    awaitCell("Tag sets", 4, "150");
    await("the living objects",
          [&] { return find<Table>("Objects of the set").model()->rowCount() == 200; });

    pickFirstRow("Objects of the set");
    awaitCell("Fields of the object", 1, "HeapSubject$Mote");
    clickWhenReady("Path from a root");
    EXPECT_TRUE(
        find<QPlainTextEdit>("Path").toPlainText().startsWith("static field: HeapSubject.motes"));

    clickWhenReady("Remove");
    awaitText("No tag sets");
}

} // namespace
} // namespace loomglass::test
