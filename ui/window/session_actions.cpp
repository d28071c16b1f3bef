#include "ui/window/session_actions.h"

#include "models/items/text.h"
#include "models/items/workspace.h"
#include "ui/widgets/banner.h"

#include <QAction>
#include <QTimer>

namespace loomglass {
namespace {

/// Gives a function that asks for a census and shows it, even in a frozen window.
std::function<void()> censusRequest(Workspace& workspace, QObject* owner, const QString& label,
                                    SnapshotPtr (CensusPort::*take)(const Work&)) {
    auto* job = new Job(owner);
    workspace.track(*job, label);
    return [&workspace, job, take] {
        if (!job->busy()) {
            job->run([session = workspace.session(), take](
                         const Work& work) { return (session->port<CensusPort>()->*take)(work); },
                     [&workspace](const auto&) { workspace.showNewest(); });
        }
    };
}

} // namespace

QAction* freezeAction(const ActionContext& context) {
    Workspace& workspace = context.workspace;
    if (!workspace.session()->port<CensusPort>()) {
        return nullptr;
    }
    auto* action = new QAction(context.parent);
    action->setShortcut(Qt::CTRL | Qt::Key_P);
    action->setToolTip(plainTip("Hold what is on screen, and ask for no refresh. The program "
                                "runs on. (Ctrl+P)"));
    const auto present = [&workspace, action] {
        const bool frozen = workspace.frozen();
        action->setText(frozen ? "&Resume" : "&Freeze");
        action->setIcon(frozen ? iconOf(Icon::Play, Tone::Accent) : iconOf(Icon::Freeze));
        action->setEnabled(frozen || workspace.connected());
    };
    present();
    QObject::connect(&workspace, &Workspace::timeChanged, action, present);
    QObject::connect(&workspace, &Workspace::sessionChanged, action, [&workspace, action] {
        action->setEnabled(workspace.frozen() || workspace.connected());
    });
    QObject::connect(action, &QAction::triggered, action, [&workspace] {
        workspace.frozen() ? workspace.goLive() : workspace.setFrozen(true);
    });
    return action;
}

QAction* refreshAction(const ActionContext& context) {
    Workspace& workspace = context.workspace;
    auto* action = new QAction(iconOf(Icon::Refresh), "Refresh &now", context.parent);
    action->setShortcut(Qt::Key_F5);
    action->setEnabled(workspace.connected());
    QObject::connect(&workspace, &Workspace::sessionChanged, action,
                     [&workspace, action] { action->setEnabled(workspace.connected()); });
    QObject::connect(action, &QAction::triggered, action,
                     censusRequest(workspace, action, "Refreshing", &CensusPort::refresh));
    return action;
}

QWidget* endBanner(Workspace& workspace) {
    auto* banner = new Banner;
    QObject::connect(&workspace, &Workspace::sessionChanged, banner, [&workspace, banner] {
        const QString reason = toQString(workspace.session()->endReason());
        const bool hasData = workspace.session()->latest() != nullptr;
        banner->say(!reason.isEmpty() && hasData ? reason + " The last data stays on screen."
                                                 : reason,
                    Tone::Warning);
    });
    return banner;
}

QWidget* unlistedBanner(Workspace& workspace) {
    auto* banner = new Banner;
    QPushButton* find =
        banner->addButton("Find them", censusRequest(workspace, banner, "Walking the heap",
                                                     &CensusPort::findUnlisted));
    QObject::connect(&workspace, &Workspace::viewChanged, banner, [&workspace, banner, find] {
        const auto unlisted = static_cast<std::int64_t>(workspace.snapshot()->census.unlisted);
        const QString offer = " Finding them takes a walk of the heap, which pauses the target.";
        find->setVisible(workspace.connected());
        banner->say(unlisted == 0
                        ? QString()
                        : "The JVM does not list " + countText(unlisted, "virtual thread") +
                              " (jdk.trackAllThreads=false)." +
                              (workspace.connected() ? offer : QString()),
                    Tone::Warning);
    });
    return banner;
}

QWidget* filterBanner(Workspace& workspace) {
    auto* banner = new Banner;
    auto* pause = new QTimer(banner);
    pause->setSingleShot(true);
    QObject::connect(pause, &QTimer::timeout, banner, [&workspace, banner] {
        banner->say(workspace.filterError(), Tone::Critical);
    });
    QObject::connect(&workspace, &Workspace::filterChanged, banner, [&workspace, pause] {
        pause->start(workspace.filterError().isEmpty() ? 0 : 800);
    });
    return banner;
}

} // namespace loomglass
