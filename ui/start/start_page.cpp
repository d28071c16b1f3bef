#include "ui/start/start_page.h"

#include "ui/start/jvm_list.h"

#include <QShortcut>
#include <QToolButton>

namespace loomglass {
namespace {

constexpr int choiceWidth = 300;

QWidget* iconTile(Icon icon, int size) {
    auto* tile = new QToolButton;
    tile->setIcon(iconOf(icon, Tone::Accent));
    tile->setIconSize({size, size});
    tile->setFocusPolicy(Qt::NoFocus);
    tile->setAttribute(Qt::WA_TransparentForMouseEvents);
    return tile;
}

QWidget* startChoice(QAction* action, Icon icon, const QString& title, const QString& detail) {
    QPushButton* button = pushButton({}, [action] { action->trigger(); }, "choice");
    QWidget* words = framed(vbox({nullptr, plainLabel(title, TextStyle::Strong),
                                  plainLabel(detail, TextStyle::Small, Tone::Neutral), nullptr},
                                 2));
    words->setAttribute(Qt::WA_TransparentForMouseEvents);
    button->setLayout(hbox({iconTile(icon, 20), words, nullptr}, space::xs, space::s));
    button->setAccessibleName(title);
    button->setAccessibleDescription(detail);
    button->setFixedSize(choiceWidth, 60);
    return button;
}

} // namespace

StartPage::StartPage(Targets& targets, const StartActions& actions, Opener open)
    : open_(std::move(open)) {
    auto* choices = vbox(
        {sectionHeader("Start"),
         startChoice(actions.demo, Icon::Play, "Try the demo",
                     "A shop with 10,000 virtual threads"),
         startChoice(actions.launch, Icon::Terminal, "Launch a program", "A jar or a main class"),
         startChoice(actions.openFiles, Icon::File, "Open dumps or a recording",
                     "Or drop the files on this window"),
         startChoice(actions.paste, Icon::Copy, "Paste a thread dump", "From jcmd or jstack")});
    choices->addSpacing(space::m);
    choices->addLayout(recent_);
    choices->addStretch(1);
    auto* jvms = vbox({sectionHeader("Running on this machine")});
    jvms->addWidget(new JvmList(targets, open_), 1);
    auto* columns = hbox({}, space::xl);
    columns->addLayout(choices);
    columns->addLayout(jvms, 1);

    QWidget* words =
        framed(vbox({plainLabel("Loomglass", TextStyle::Title),
                     plainLabel("See what every virtual thread is doing, and why it is stuck.",
                                TextStyle::Body, Tone::Neutral)},
                    0));
    auto* column = vbox({framed(hbox({iconTile(Icon::Logo, 48), words, nullptr}))}, space::xl);
    column->addLayout(columns, 1);
    QWidget* middle = framed(column);
    middle->setMaximumSize(1120, 720);
    setLayout(hbox({middle}, 0, 32));
    setLook(this, "chrome");
    setFocusPolicy(Qt::ClickFocus);
    new QShortcut(QKeySequence::Paste, this, actions.paste, &QAction::trigger);
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    clearLayout(recent_);
    std::vector<Opening> openings = recentOpenings();
    openings.resize(std::min<std::size_t>(openings.size(), 5));
    if (!openings.empty()) {
        recent_->addWidget(sectionHeader("Recent"));
    }
    for (const Opening& opening : openings) {
        QPushButton* link = pushButton(
            fontMetrics().elidedText(opening.title(), Qt::ElideMiddle, choiceWidth - 32),
            [this, opening] { open_(opening); }, "link");
        link->setIcon(iconOf(opening.launches() ? Icon::Terminal : Icon::File));
        setPlainTip(link, opening.arguments.join(opening.launches() ? u' ' : u'\n'));
        recent_->addWidget(link);
    }
}

} // namespace loomglass
