#include "app/session/source_files_port.h"
#include "models/ports/source_files.h"
#include "tests/support/paths.h"
#include "tests/support/target_jvm.h"
#include "tests/support/threads.h"
#include "tests/ui/support/window_driver.h"
#include "ui/inspector/source/source_settings.h"
#include "ui/inspector/source/source_view.h"
#include "ui/widgets/object_tree.h"

#include <QInputDialog>
#include <QSettings>
#include <QTest>
#include <QTextBlock>
#include <gmock/gmock.h>

namespace loomglass::test {
namespace {

class LocalsWindow : public testing::Test, public WindowDriver {
protected:
    ~LocalsWindow() override { QSettings().remove("source"); }

    void inspect(const Arguments& scene, const std::string& thread, const std::string& method,
                 Agent agent = Agent::None) {
        QSettings().setValue("source/roots", QString::fromStdString(testsDirectory()));
        jvm.emplace(25, "LocalsSubject",
                    JvmOptions{{"--add-exports=java.base/jdk.internal.vm=ALL-UNNAMED",
                                "-Djdk.virtualThreadScheduler.parallelism=3"},
                               scene,
                               agent});
        const SessionPtr session = jvm->attach();
        const SnapshotPtr snapshot = refresh(session);
        const Thread& chosen = threadNamed(*snapshot, thread);
        const Stack stack = snapshot->symbols.stack(chosen.stack);
        const auto frame = std::ranges::find_if(
            stack, [&](FrameId id) { return snapshot->symbols.frame(id).method == method; });
        window().showSession(session);
        workspace().select({.thread = chosen.id, .frame = frame - stack.begin()});
    }

    ObjectTree& tree() { return find<ObjectTree>(locals); }

    QModelIndex row(const QString& name, const QModelIndex& parent = {}) {
        return cell(locals, 0, name, Qt::MatchExactly, parent);
    }
    static QString valueOf(const QModelIndex& row) {
        return row.siblingAtColumn(1).data().toString();
    }

    const QString locals = "Locals of the frame";
    std::optional<TargetJvm> jvm;
};

TEST_F(LocalsWindow, OpensObjectsByThePageAndKeepsThemOpen) {
    inspect({"types"}, "objects", "objects");
    const QPersistentModelIndex list = row("list");
    tree().expand(list);
    EXPECT_EQ(valueOf(row("[99]", list)), "99");
    emit tree().activated(row("Show more…", list));
    const QPersistentModelIndex later = row("[150]", list);

    bool reread = false;
    const QObject listener;
    QObject::connect(tree().model(), &QAbstractItemModel::dataChanged, &listener,
                     [&](const QModelIndex& changed) { reread |= changed == later; });
    click("Read again");
    await("the second reading", [&] { return reread; });
    EXPECT_TRUE(tree().isExpanded(list));

    QAction& set = menuItem(locals, list, "Set value…");
    EXPECT_FALSE(set.isEnabled());
    EXPECT_TRUE(set.toolTip().contains("full mode"));
    EXPECT_EQ(find<SourceView>("Source text").textCursor().block().text().trimmed(), "rest();");

    workspace().selectFrame(0);
    await("the JDK's source",
          [&] { return shows("src.zip") && valueOf(row("this")).startsWith("VirtualThread@"); });
}

TEST_F(LocalsWindow, CountsAGroupByAField) {
    inspect({"group", "1000"}, "waiter-1", "serve");
    tree().expand(row("order"));
    menuItem(locals, row("tenant", row("order")), "Count the group by this value").trigger();
    awaitText("2 values in 1,000 threads.");
    auto& counts = find<Table>("Counts by value");
    EXPECT_EQ(workspace().badgesOf(workspace().subject().thread).back().text, "\"large\"");
    emit counts.activated(counts.model()->index(1, 0));
    await("the small tenant's threads", [&] { return workspace().view()->threads.size() == 100; });
}

TEST_F(LocalsWindow, StopsAtABreakpointFromTheMarginAndChangesALocal) {
    inspect({"stops"}, "main", "stops", Agent::Full);
    auto& source = find<SourceView>("Source text");
    ASSERT_TRUE(source.find("return count + ", QTextDocument::FindBackward));
    QTest::mouseClick(&find("Source margin"), Qt::LeftButton, {},
                      {4, source.cursorRect().center().y()});
    awaitText("1 breakpoint: LocalsSubject.java:");
    jvm->send("one");
    awaitText("Loomglass holds thread #");

    menuItem(locals, row("count"), "Set value…").trigger();
    auto* dialog = window().findChild<QInputDialog*>();
    dialog->setTextValue("41");
    dialog->accept();
    await("the new value", [&] { return valueOf(row("count")) == "41"; });
    click("Step out");
    EXPECT_EQ(valueOf(row("outer")), "5");
    click("Resume all");
    await("the banner to go", [&] { return !shows("Loomglass holds"); });
    EXPECT_THAT(jvm->waitFor("RESULT one "), testing::StartsWith("41 2 "));
}

TEST_F(LocalsWindow, NamesFromTheTargetStayNames) {
    QSettings().setValue("source/editor", "edit \"--at line\" %l %f");
    EXPECT_EQ(editorCommand("/a b/%l; x.java", 7),
              (QStringList{"edit", "--at line", "7", "/a b/%l; x.java"}));

    const ScratchDirectory directory;
    directory.write("Outside.java", "class Outside {}");
    std::filesystem::create_directories(directory.path() / "root/shop");
    directory.write("root/shop/Cart.java", "class Cart {}");
    const auto port = makeSourceFilesPort();
    const auto search = [&](const std::string& className, const std::string& file) {
        return dynamic_cast<SourceFilesPort&>(*port).find({SourceKind::Dump}, className, file,
                                                          {directory / "root"}, {});
    };
    EXPECT_EQ(search("shop.Cart$Item", "Cart.java").value().text, "class Cart {}");
    EXPECT_FALSE(search("Outside", "../Outside.java"));
}

} // namespace
} // namespace loomglass::test
