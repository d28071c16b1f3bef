#include "ui/window/features.h"

#include "models/items/mount_columns.h"
#include "ui/inspector/locals/locals_section.h"
#include "ui/inspector/mounts_section.h"
#include "ui/inspector/source/source_section.h"
#include "ui/inspector/stack_section.h"
#include "ui/inspector/waits_section.h"
#include "ui/pages/compare_page.h"
#include "ui/pages/flame_page.h"
#include "ui/pages/heap/heap_page.h"
#include "ui/pages/locks/locks_page.h"
#include "ui/pages/overview/overview_page.h"
#include "ui/pages/threads/threads_page.h"
#include "ui/pages/trace_page.h"
#include "ui/pages/yields_page.h"
#include "ui/window/export_actions.h"
#include "ui/window/record_action.h"
#include "ui/window/session_actions.h"
#include "ui/window/stops_banners.h"

namespace loomglass {

Features features() {
    Features all;
    all.pages = {
        {"Overview", Icon::Overview, "What is wrong, and why", make<OverviewPage>},
        {"Threads", Icon::Threads, "Every thread, and where it is", make<ThreadsPage>},
        {"Flame", Icon::Flame, "All stacks, merged", make<FlamePage>},
        {"Locks", Icon::Locks, "Who waits for what, and who holds it", make<LocksPage>},
        {"Yields", Icon::Yields, "What runs on each carrier, and where it yields", make<YieldsPage>,
         true},
        {"Trace", Icon::Trace, "The calls and yields of one thread", make<TracePage>},
        {"Heap", Icon::Heap, "Count objects, watch them die, and see who holds them",
         make<HeapPage>, true},
        {"Compare", Icon::Compare, "What changed between two moments or files", make<ComparePage>},
    };
    all.sections = {
        make<WaitsSection>,  make<StackSection>,  make<LocalsSection>,
        make<SourceSection>, make<MountsSection>,
    };
    all.actions = {
        {Menu::File, makeCompareAction},    {Menu::File, makeExportMenu},
        {Menu::Target, freezeAction, true}, {Menu::Target, recordAction, true},
        {Menu::Target, refreshAction},
    };
    all.banners = {
        endBanner, heldBanner, breakpointsBanner, unlistedBanner, filterBanner, frameWatchBanner,
    };
    all.threadColumns = mountColumns();
    return all;
}

} // namespace loomglass
