#include "ui/pages/heap/heap_page.h"

#include "ui/pages/heap/classes_tab.h"
#include "ui/pages/heap/holders_tab.h"
#include "ui/pages/heap/memory_tab.h"
#include "ui/pages/heap/sets_tab.h"

#include <QStackedWidget>

namespace loomglass {

HeapPage::HeapPage(Workspace& workspace) : Page(workspace) {
    auto* tabs = new QStackedWidget;
    const auto add = [tabs](const QString& name, const QString& purpose, QWidget* tab) {
        tabs->addWidget(tab);
        return tabButton(name, purpose, [tabs, tab] { tabs->setCurrentWidget(tab); });
    };
    QPushButton* classes = add("Classes", "Objects and bytes by class", new ClassesTab(workspace));
    QPushButton* sets = add("Tag sets", "Watch objects die", new SetsTab(workspace));
    QPushButton* holders = add("Holders", "The threads, frames and roots that hold objects",
                               new HoldersTab(workspace));
    QPushButton* memory =
        add("Thread memory", "Stack chunks and ThreadLocals", new MemoryTab(workspace));
    classes->setChecked(true);
    QHBoxLayout* bar = hbox({classes, sets, holders, memory, nullptr, use_}, space::xs);
    bar->setContentsMargins(space::s, space::s, space::l, space::s);
    QWidget* content = framed(vbox({framed(bar), rule(), tabs}, 0));
    content->setFocusProxy(classes);
    setContent(content);

    const HeapDesk& desk = HeapDesk::of(workspace);
    connect(&desk, &HeapDesk::setAdded, sets, &QPushButton::click);
    connect(&desk, &HeapDesk::holdersFound, holders, &QPushButton::click);
}

void HeapPage::refresh() {
    const SnapshotPtr snapshot = workspace().snapshot();
    if (!snapshot->heap) {
        showUnavailable("Nothing is known about the heap",
                        snapshot->target.source == SourceKind::Dump
                            ? "A thread dump has no objects. Attach to the JVM to count them."
                            : "The agent has sent no facts about it.");
        return;
    }
    use_->setText(QString("%1 of %2 in use")
                      .arg(bytesText(snapshot->heap->used), bytesText(snapshot->heap->max)));
    showContent();
}

} // namespace loomglass
