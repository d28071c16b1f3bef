#include "ui/window/features.h"

#include "ui/inspector/stack_section.h"
#include "ui/pages/threads/threads_page.h"
#include "ui/window/session_actions.h"

namespace loomglass {

Features features() {
    Features all;
    all.pages = {
        {"Threads", Icon::Threads, "Every thread, and where it is", make<ThreadsPage>},
    };
    all.sections = {
        make<StackSection>,
    };
    all.actions = {
        {Menu::Target, freezeAction, true},
        {Menu::Target, refreshAction},
    };
    all.banners = {
        endBanner,
        unlistedBanner,
        filterBanner,
    };
    return all;
}

} // namespace loomglass
