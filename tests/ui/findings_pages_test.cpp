#include "tests/ui/support/window_driver.h"
#include "ui/widgets/table.h"

#include <QTest>
#include <gtest/gtest.h>

namespace loomglass::test {
namespace {

class FindingsWindow : public testing::Test, public WindowDriver {};

TEST_F(FindingsWindow, LeadsFromTheDemosHangToItsFrameItsHolderAndItsGraph) {
    click("Try the demo");
    QTest::mouseClick(&find("Deadlock"), Qt::LeftButton);
    await("the selected frame",
          [&] { return workspace().subject() && workspace().subjectIsCurrent(); });
    const Subject first = workspace().subject();
    const Symbols& symbols = first.snapshot->symbols;
    EXPECT_EQ(
        symbols.frame(symbols.stack(first.thread.stack)[workspace().selection().frame.value()])
            .className,
        "shop.Warehouse");
    EXPECT_EQ(workspace().badgesOf(first.thread).at(0).text, "deadlock");

    awaitText("Held by");
    for (QWidget* row : find("Waits").findChildren<QWidget*>()) {
        if (row->accessibleName().startsWith("Held by")) {
            QTest::mouseClick(row, Qt::LeftButton);
            break;
        }
    }
    EXPECT_EQ(workspace().selection().thread,
              first.snapshot->resources[first.thread.waitsOn].owner);

    click("Show the wait graph");
    EXPECT_GE(find<Table>("Contended resources").model()->rowCount(), 2);
    workspace().select({});
    QTest::keyClick(&find("Wait graph"), Qt::Key_Left);
    QTest::keyClick(&find("Wait graph"), Qt::Key_Right);
    EXPECT_NE(workspace().selection().thread, 0);
}

} // namespace
} // namespace loomglass::test
