#pragma once

#include "ui/start/opening.h"
#include "ui/widgets/basics.h"

namespace loomglass {

/// The ways in, each of which is also in the File menu.
struct StartActions {
    QAction* demo;
    QAction* launch;
    QAction* openFiles;
    QAction* paste;
};

/// What the window shows while nothing is open.
class StartPage : public QFrame {
public:
    StartPage(Targets& targets, const StartActions& actions, Opener open);

protected:
    void showEvent(QShowEvent* event) override;

private:
    Opener open_;
    QVBoxLayout* recent_ = vbox({}, space::xs);
};

} // namespace loomglass
