#include "ui/window/main_window.h"

#include "models/items/text.h"
#include "ui/start/launch_dialog.h"
#include "ui/theme/theme_menu.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/placeholder.h"
#include "ui/window/output_view.h"
#include "ui/window/session_view.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStackedWidget>

namespace loomglass {

MainWindow::MainWindow(Targets& targets) : targets_(targets) {
    applyChosenTheme();
    const StartActions actions = makeFileMenu();
    makeOtherMenus();
    start_ = new StartPage(targets, actions, [this](const Opening& opening) { open(opening); });
    progress_ = new Placeholder;
    failure_ = new Banner;
    failure_->addButton("Dismiss", [this] { failure_->say({}); });
    layers_ = new QStackedWidget;
    layers_->addWidget(start_);
    layers_->addWidget(progress_);
    auto* column = vbox({failure_}, 0);
    column->addWidget(layers_, 1);
    setCentralWidget(framed(column));

    setWindowIcon(iconOf(Icon::Logo, Tone::Accent));
    setAcceptDrops(true);
    setMinimumSize(900, 560);
    resize(1280, 720);
    restoreGeometry(QSettings().value("window/geometry").toByteArray());
    connect(&openJob_, &Job::finished, this, &MainWindow::showCurrent);
    connect(&openJob_, &Job::failed, this,
            [this](const QString& why) { failure_->say(why.trimmed(), Tone::Critical); });
    closeSession();
}

MainWindow::~MainWindow() {
    QSettings().setValue("window/geometry", saveGeometry());
}

StartActions MainWindow::makeFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    StartActions actions{};
    actions.openFiles =
        menu->addAction("&Open…", QKeySequence::Open, this, &MainWindow::askForFiles);
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const Opening& opening : recentOpenings()) {
            recent->addAction(literalCaption(opening.title().left(80)),
                              [this, opening] { open(opening); });
        }
        const bool any = !recent->isEmpty();
        recent->addSeparator();
        recent->addAction("Clear the list", forgetOpenings)->setEnabled(any);
    });
    actions.paste = menu->addAction("&Paste a thread dump", Qt::CTRL | Qt::SHIFT | Qt::Key_V,
                                    [this] { openMime(QGuiApplication::clipboard()->mimeData()); });
    actions.launch =
        menu->addAction("&Launch…", Qt::CTRL | Qt::Key_L, this, &MainWindow::askForLaunch);
    actions.demo = menu->addAction("Try the &demo", [this] { open({Opening::Kind::Demo}); });
    menu->addSeparator();
    menus_[Menu::File] = {menu, menu->addSeparator()};
    // Queued, since a button of the session may be what asks to close it.
    close_ = menu->addAction("&Close target");
    close_->setShortcut(Qt::CTRL | Qt::Key_W);
    connect(close_, &QAction::triggered, this, &MainWindow::closeSession, Qt::QueuedConnection);
    menu->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    return actions;
}

void MainWindow::makeOtherMenus() {
    menus_[Menu::Target] = {menuBar()->addMenu("&Target"), nullptr};
    QMenu* view = menuBar()->addMenu("&View");
    menus_[Menu::View] = {view, view->addSeparator()};
    addThemeMenu(*view);
    menuBar()->addMenu("&Help")->addAction("&About Loomglass", [this] {
        QMessageBox::about(this, "About Loomglass",
                           "Loomglass " + QApplication::applicationVersion() +
                               "\n\nSee what every virtual thread is doing, and why it is stuck.");
    });
}

void MainWindow::askForFiles() {
    auto* dialog = new QFileDialog(this, "Open dumps or a recording");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    connect(dialog, &QFileDialog::filesSelected, this,
            [this](const QStringList& paths) { open({Opening::Kind::Files, paths}); });
    dialog->open();
}

void MainWindow::askForLaunch() {
    auto* dialog = new LaunchDialog(targets_, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { open(dialog->opening()); });
    dialog->open();
}

void MainWindow::openMime(const QMimeData* data) {
    QStringList paths;
    for (const QUrl& url : data ? data->urls() : QList<QUrl>()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    if (!paths.isEmpty()) {
        open({Opening::Kind::Files, paths});
    } else if (data && data->hasText()) {
        open({Opening::Kind::Text, {data->text()}});
    } else {
        failure_->say("There is nothing to paste. Copy a thread dump first.", Tone::Warning);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    // Text that is dragged from within the window is no dump.
    if (!event->source() && (event->mimeData()->hasUrls() || event->mimeData()->hasText())) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openMime(event->mimeData());
}

void MainWindow::open(const Opening& opening) {
    auto output = std::make_shared<ProgramOutput>();
    openJob_.run(
        [opening, output, &targets = targets_](const Work& work) {
            return opening.open(
                targets, [output](std::string_view bytes) { output->append(bytes); }, work);
        },
        [this, opening, output](const auto& session) {
            rememberOpening(opening);
            showSession(*session, opening.launches() ? output : nullptr);
        });
    const QString verb = opening.launches()                      ? "Launching "
                         : opening.kind == Opening::Kind::Attach ? "Attaching to "
                                                                 : "Reading ";
    failure_->say({});
    progress_->showProgress(verb + opening.title().left(120) + u'…', &openJob_);
    layers_->setCurrentWidget(progress_);
}

void MainWindow::showSession(SessionPtr session, std::shared_ptr<ProgramOutput> output) {
    sessionView_.reset();
    workspace_ = std::make_unique<Workspace>(std::move(session));
    const auto addToMenu = [this](Menu name, QAction* action) {
        menus_[name].first->insertAction(menus_[name].second, action);
    };
    sessionView_ = std::make_unique<SessionView>(
        *workspace_, WindowParts{targets_, close_, addToMenu}, std::move(output));
    layers_->addWidget(sessionView_.get());
    showCurrent();
}

void MainWindow::closeSession() {
    sessionView_.reset();
    workspace_.reset();
    setWindowTitle("Loomglass");
    showCurrent();
}

void MainWindow::showCurrent() {
    close_->setEnabled(workspace_ != nullptr);
    menus_[Menu::Target].first->setEnabled(workspace_ != nullptr);
    layers_->setCurrentWidget(workspace_ ? sessionView_.get() : start_);
    layers_->currentWidget()->setFocus();
}

} // namespace loomglass
