#include "ui/window/session_view.h"

#include "ui/inspector/inspector.h"
#include "ui/pages/page.h"
#include "ui/widgets/banner.h"
#include "ui/window/header_bar.h"
#include "ui/window/history_panel.h"
#include "ui/window/output_view.h"
#include "ui/window/status_bar.h"

#include <QAction>
#include <QPointer>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

namespace loomglass {

SessionView::SessionView(Workspace& workspace, const WindowParts& parts,
                         std::shared_ptr<ProgramOutput> output)
    : workspace_(workspace),
      parts_(parts),
      header_(new HeaderBar(workspace, parts.close)),
      pages_(new QStackedWidget),
      splitter_(new QSplitter) {
    const Features all = features();
    QWidget* side = framed(sidebar_, "chrome");
    side->setFixedWidth(132);
    for (const PageFeature& page : all.pages) {
        addPage(page, [&workspace, make = page.make] { return make(workspace); });
    }
    if (output) {
        addPage({"Output", Icon::Terminal, "What the program has written"},
                [output = std::move(output)] {
                    return framed(vbox({new OutputView(output)}, 0, space::s));
                });
    }
    sidebar_->addStretch(1);

    inspector_ = new Inspector(workspace, all.sections);
    auto* middle = vbox({makeBanners(all)}, 0);
    middle->addWidget(pages_, 1);
    splitter_->addWidget(framed(middle));
    splitter_->addWidget(inspector_);
    splitter_->setHandleWidth(1);
    splitter_->setChildrenCollapsible(false);
    splitter_->setStretchFactor(0, 1);
    splitter_->setSizes({760, 380});
    splitter_->restoreState(QSettings().value("window/splitter").toByteArray());
    history_ = new HistoryPanel(workspace);
    auto* column = vbox({header_, rule()}, 0);
    column->addLayout(hbox({side, rule(Qt::Vertical), splitter_}, 0), 1);
    for (QWidget* part :
         std::initializer_list<QWidget*>{rule(), history_, rule(), new StatusBar(workspace)}) {
        column->addWidget(part);
    }
    setLayout(column);

    addViewAction("&Filter", QKeySequence::Find, [this] { header_->focusFilter(); });
    inspectorSwitch_ = addPanelSwitch("Inspector", Qt::CTRL | Qt::Key_I);
    historySwitch_ = addPanelSwitch("History", Qt::CTRL | Qt::Key_H);
    connect(&workspace, &Workspace::selectionChanged, this, &SessionView::showPanels);
    workspace.showPage(all.pages.front().name);
    setFocusProxy(pages_->widget(0));
    for (const ActionFeature& feature : all.actions) {
        if (QAction* action = feature.make({workspace, parts.targets, this})) {
            parts.addToMenu(feature.menu, action);
            if (feature.inHeader) {
                header_->addButton(action);
            }
        }
    }
}

SessionView::~SessionView() {
    QSettings().setValue("window/splitter", splitter_->saveState());
}

QAction* SessionView::addViewAction(const QString& text, const QKeySequence& keys,
                                    std::function<void()> act) {
    auto* action = new QAction(text, this);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, std::move(act));
    parts_.addToMenu(Menu::View, action);
    return action;
}

QAction* SessionView::addPanelSwitch(const QString& name, const QKeySequence& keys) {
    const QString key = "window/hide" + name;
    QAction* action = addViewAction(u'&' + name, keys, [this] { showPanels(); });
    action->setCheckable(true);
    action->setChecked(!QSettings().value(key).toBool());
    connect(action, &QAction::toggled, this, [key](bool on) { QSettings().setValue(key, !on); });
    return action;
}

void SessionView::showPanels() {
    inspector_->setVisible(inspectorSwitch_->isChecked() &&
                           !(pageIsWide_ && workspace_.selection().empty()));
    history_->setVisible(historySwitch_->isChecked());
}

void SessionView::addPage(const PageFeature& feature, const std::function<QWidget*()>& make) {
    const int index = sidebar_->count();
    const auto request = [this, name = feature.name] { workspace_.showPage(name); };
    const QKeySequence keys(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index));
    addViewAction(feature.name, keys, request);

    QPushButton* button = pushButton(u' ' + feature.name, request, "tab");
    button->setIcon(iconOf(feature.icon));
    button->setAccessibleName(feature.name);
    setPlainTip(button, feature.purpose + " (" + keys.toString() + u')');
    button->setCheckable(true);
    button->setAutoExclusive(true);
    sidebar_->addWidget(button);
    // A page is made when it is first asked for, so that the first threads show sooner.
    connect(&workspace_, &Workspace::pageRequested, this,
            [=, this, page = QPointer<QWidget>()](const QString& wanted) mutable {
                if (wanted != feature.name) {
                    return;
                }
                if (!page) {
                    pages_->addWidget(page = make());
                }
                pageIsWide_ = feature.wide;
                showPanels();
                button->setChecked(true);
                pages_->setCurrentWidget(page);
                page->setFocus();
            });
}

QWidget* SessionView::makeBanners(const Features& all) {
    auto* news = new Banner;
    news->addButton("Dismiss", [news] { news->say({}); });
    connect(&workspace_, &Workspace::announced, news, &Banner::say);
    auto* column = vbox({news}, 0);
    for (const auto& makeBanner : all.banners) {
        column->addWidget(makeBanner(workspace_));
    }
    return framed(column);
}

void SessionView::showEvent(QShowEvent* /*event*/) {
    workspace_.setVisible(true);
}

void SessionView::hideEvent(QHideEvent* /*event*/) {
    workspace_.setVisible(false);
}

} // namespace loomglass
