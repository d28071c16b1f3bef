#pragma once

#include "models/items/workspace.h"
#include "ui/start/start_page.h"
#include "ui/window/features.h"

#include <QMainWindow>

class QMimeData;
class QStackedWidget;

namespace loomglass {

class Banner;
class Placeholder;
class ProgramOutput;

/// The menus, and under them the start page or the open session.
class MainWindow : public QMainWindow {
public:
    /// `targets` must last until `finishBackgroundWork` has returned.
    explicit MainWindow(Targets& targets);
    ~MainWindow() override;

    /// Returns at once. What is open stays until the new target has opened.
    void open(const Opening& opening);
    void showSession(SessionPtr session, std::shared_ptr<ProgramOutput> output = nullptr);
    void closeSession();
    /// Null while no session is open.
    Workspace* workspace() const { return workspace_.get(); }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    StartActions makeFileMenu();
    void makeOtherMenus();
    void askForFiles();
    void askForLaunch();
    void openMime(const QMimeData* data);
    void showCurrent();

    Targets& targets_;
    std::unique_ptr<Workspace> workspace_;
    /// After the workspace, so that it goes first.
    std::unique_ptr<QWidget> sessionView_;
    QStackedWidget* layers_;
    StartPage* start_;
    Placeholder* progress_;
    Banner* failure_;
    QAction* close_ = nullptr;
    /// Each menu, with the item before which a session's actions go.
    std::map<Menu, std::pair<QMenu*, QAction*>> menus_;
    Job openJob_;
};

} // namespace loomglass
