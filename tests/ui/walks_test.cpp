// What a new user does first, click by click. `./dev screenshots` keeps a picture of each stop.

#include "models/items/text.h"
#include "tests/support/paths.h"
#include "tests/support/tomcat.h"
#include "tests/ui/support/window_driver.h"
#include "ui/inspector/source/source_view.h"
#include "ui/widgets/object_tree.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QHeaderView>
#include <QInputDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QTest>
#include <QTextBlock>
#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

using testing::HasSubstr;

class Walk : public testing::Test, public WindowDriver {
protected:
    /// Checks that all on show fits a small screen and has a name.
    void stopAt(const QString& name) {
        QCoreApplication::processEvents();
        // New data may just have come, and each layout that it changes asks the one around it.
        for (int level = 0; level < 16; ++level) {
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        }
        EXPECT_EQ(window().size(), QSize(1280, 720)) << name.toStdString();
        for (const QWidget* widget : window().findChildren<QWidget*>()) {
            if (widget->isVisible()) {
                expectUsable(*widget,
                             name.toStdString() + ": " + widget->metaObject()->className());
            }
        }
        if (const QString folder = qEnvironmentVariable("LOOMGLASS_SCREENSHOTS");
            !folder.isEmpty()) {
            for (const QString look : {"Dark", "Light"}) {
                chooseMenuItem(look);
                QTest::qWait(400);
                QWidget* dialog = QApplication::activeModalWidget();
                QWidget& shown = dialog != nullptr ? *dialog : window();
                EXPECT_TRUE(
                    shown.grab().save(folder + u'/' + name + u'-' + look.toLower() + ".png"));
            }
        }
    }

    void scrollInspectorTo(const QString& section) {
        QWidget& wanted = find(section);
        auto* area = find("Inspector").findChild<QScrollArea*>();
        area->ensureVisible(0, wanted.y() + area->height() / 2, 0, area->height() / 2);
    }

    QString local(const QString& name) {
        return cell(locals, 0, name).siblingAtColumn(1).data().toString();
    }

    const QString locals = "Locals of the frame";

private:
    static void expectUsable(const QWidget& widget, const std::string& where) {
        if (const auto* button = qobject_cast<const QPushButton*>(&widget)) {
            EXPECT_GE(button->width(), button->minimumSizeHint().width())
                << where << " clips " << button->text().toStdString();
        }
        const bool takesInput = qobject_cast<const QLineEdit*>(&widget) ||
                                qobject_cast<const QComboBox*>(&widget) ||
                                qobject_cast<const QAbstractItemView*>(&widget);
        EXPECT_FALSE(takesInput && !qobject_cast<const QHeaderView*>(&widget) &&
                     widget.accessibleName().isEmpty())
            << where << " has no accessible name";
    }
};

TEST_F(Walk, FromTheStartToTheCauseOfAHangInThreeClicks) {
    stopAt("start");
    click("Try the demo");
    QTest::mouseClick(&find("Deadlock"), Qt::LeftButton);
    awaitText("Warehouse.receive");
    EXPECT_THAT(find<SourceView>("Source text").textCursor().block().text().toStdString(),
                HasSubstr("lock"));
    stopAt("overview");
    click("Show the wait graph");
    find("Wait graph");
    stopAt("locks");

    clickRow(rowWith("ConnectionPool"));
    awaitText("with this stack");
    stopAt("threads");
    click("Flame");
    find("Flame graph");
    stopAt("flame");
}

TEST_F(Walk, FromTomcatsSlowestWaitToItsRequest) {
    Tomcat tomcat(25);
    const Process wrk = tomcat.load(120);
    const Process slow = tomcat.request("order=1234&millis=600000");
    clickCell("Running JVMs", cell("Running JVMs", 1, toQString(tomcat.jvm().target())));
    click("Attach");
    click("Yields");
    clickCell("Yield sites", cell("Yield sites", 2, "sleep"));
    awaitText("on average");
    stopAt("yields");
    click("Show the threads that wait here");
    await("its order", [&] { return local("order") == "\"1234\""; });
    stopAt("locals");
}

TEST_F(Walk, FromALeakToItsHoldersAndAReport) {
    click("Try the demo");
    find("Deadlock");
    click("Heap");
    click("Count");
    clickCell("Classes", cell("Classes", 0, "byte[]"));
    stopAt("heap");
    click("Find holders");
    cell("Roots", 0, "Invoices.BUFFER", Qt::MatchContains);
    stopAt("holders");
    click("Thread memory");
    cell("ThreadLocals", 0, "shop.Invoices.BUFFER");
    stopAt("thread-memory");

    click("Classes");
    type("Find a class", "shop.Order");
    clickCell("Classes", cell("Classes", 0, "shop.Order"));
    click("Tag instances…");
    window().findChild<QInputDialog*>()->accept();
    clickCell("Objects of the set", cell("Objects of the set", 1, "shop.Order"));
    find("Fields of the object");
    stopAt("tag-sets");

    const ScratchDirectory scratch;
    chooseMenuItem("HTML report…");
    answerFileDialog(scratch / "report.html");
    awaitText("Wrote ");
    EXPECT_THAT(contentOf(scratch / "report.html"), HasSubstr("shop.Invoices.BUFFER"));
}

TEST_F(Walk, FromASavedDumpToItsFindings) {
    TargetJvm jvm(21, "incidents.FreeLock",
                  {{"-Djdk.virtualThreadScheduler.parallelism=2"}, {"monitor"}});
    const ScratchDirectory scratch;
    jvm.jcmd({"Thread.dump_to_file", "-format=json", scratch / "hang.json"});
    chooseMenuItem("Open…");
    answerFileDialog(scratch / "hang.json");
    awaitText("carriers-exhausted");
    stopAt("dump");
}

TEST_F(Walk, FromALaunchToAChangedLocalAndItsFramesPop) {
    click("Launch a program");
    find<QComboBox>("JDK").setEditText(toQString(jdkHome(25).string()));
    type("Class path", toQString(targetsClasspath()));
    type("Jar or main class", "Till");
    type("Directory", toQString((testsDirectory() / "targets").string()));
    type("JVM options", "-Djdk.virtualThreadScheduler.parallelism=2");
    stopAt("launch");
    click("Launch");
    clickRow(rowWith("Till.ringUp"));

    auto& source = find<SourceView>("Source text");
    ASSERT_TRUE(source.find("return total"));
    QTest::mouseClick(&find("Source margin"), Qt::LeftButton, {},
                      {4, source.cursorRect().center().y()});
    awaitText("Loomglass holds thread #");
    click("Show");
    await("the value at the breakpoint", [&] { return local("total") == "12"; });
    menuItem(locals, cell(locals, 0, "total"), "Set value…").trigger();
    auto* dialog = window().findChild<QInputDialog*>();
    dialog->setTextValue("41");
    dialog->accept();
    await("the new value", [&] { return local("total") == "41"; });
    scrollInspectorTo("Locals");
    stopAt("breakpoint");

    click("Trace");
    click("Trace selected thread");
    awaitText("Tracing.");
    click("Remove all");
    click("Resume all");
    cell("Trace steps", 3, "returned after", Qt::MatchContains);
    cell("Trace steps", 1, "yield");
    stopAt("trace");
    click("Output");
    const auto& output = find<QPlainTextEdit>("Program output");
    await("the changed result", [&] { return output.toPlainText().contains("total 41"); });
}

} // namespace
} // namespace loomglass::test
