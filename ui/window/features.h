#pragma once

#include "models/items/thread_columns.h"
#include "ui/theme/icons.h"

class QAction;
class QWidget;

namespace loomglass {

class InspectorSection;
class Page;
class Targets;
class Workspace;

/// Makes a widget for a session that has just been opened.
template <class Part>
using Maker = std::function<Part*(Workspace&)>;

template <class Part>
Part* make(Workspace& workspace) {
    return new Part(workspace);
}

struct PageFeature {
    QString name;
    Icon icon;
    /// For the sidebar's tooltip.
    QString purpose;
    Maker<Page> make;
    /// It takes the room of the inspector while nothing is selected.
    bool wide = false;
};

enum class Menu : std::uint8_t { File, Target, View };

struct ActionContext {
    Workspace& workspace;
    Targets& targets;
    /// Goes with the session. The parent of the action and of its dialogs.
    QWidget* parent;
};

struct ActionFeature {
    Menu menu;
    /// May give null, if the session has no use for it.
    std::function<QAction*(const ActionContext&)> make;
    /// It also has a button in the header.
    bool inHeader = false;
};

/// All that the window offers for a session, in the order in which it is shown.
struct Features {
    std::vector<PageFeature> pages;
    std::vector<Maker<InspectorSection>> sections;
    std::vector<ActionFeature> actions;
    /// Above every page. Each shows and hides itself: see `Banner`.
    std::vector<Maker<QWidget>> banners;
    /// After the standard columns of the Threads page.
    std::vector<ThreadColumn> threadColumns;
};

Features features();

} // namespace loomglass
