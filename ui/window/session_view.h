#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/basics.h"
#include "ui/window/features.h"

class QSplitter;
class QStackedWidget;

namespace loomglass {

class HeaderBar;
class ProgramOutput;

/// What the window lends to a session.
struct WindowParts {
    Targets& targets;
    QAction* close;
    std::function<void(Menu, QAction*)> addToMenu;
};

/// All of the window below the menus, while a session is open.
class SessionView : public QWidget {
public:
    /// `output` is null unless the program was launched from here.
    SessionView(Workspace& workspace, const WindowParts& parts,
                std::shared_ptr<ProgramOutput> output);
    ~SessionView() override;

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void addPage(const PageFeature& feature, const std::function<QWidget*()>& make);
    QAction* addViewAction(const QString& text, const QKeySequence& keys,
                           std::function<void()> act);
    QAction* addPanelSwitch(const QString& name, const QKeySequence& keys);
    QWidget* makeBanners(const Features& all);
    void showPanels();

    Workspace& workspace_;
    WindowParts parts_;
    HeaderBar* header_;
    QVBoxLayout* sidebar_ = vbox({}, 2, space::s);
    QStackedWidget* pages_;
    QSplitter* splitter_;
    QWidget* inspector_ = nullptr;
    QWidget* history_ = nullptr;
    QAction* inspectorSwitch_ = nullptr;
    QAction* historySwitch_ = nullptr;
    bool pageIsWide_ = false;
};

} // namespace loomglass
