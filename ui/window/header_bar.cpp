#include "ui/window/header_bar.h"

#include "models/items/text.h"

#include <QLineEdit>
#include <QMenu>
#include <QShortcut>
#include <QToolButton>

namespace loomglass {
namespace {

constexpr auto filterExamples = std::to_array<std::pair<const char*, const char*>>({
    {"state:lock,pinned", "in one of these states"},
    {"kind:virtual", "virtual, carrier or platform"},
    {"name:", "part of the name"},
    {"frame:", "part of any frame"},
    {"container:", "part of the executor or scope"},
    {"id:", "one thread"},
    {"-frame:", "a minus leaves threads out"},
});

QString targetDetails(const TargetInfo& target) {
    static constexpr std::array sources{"attached", "launched", "recording", "thread dump"};
    return dotted({target.pid == 0 ? QString() : "pid " + QString::number(target.pid),
                   target.javaVersion.empty() ? QString() : "JDK " + oneLine(target.javaVersion),
                   sources[static_cast<std::size_t>(target.source)],
                   target.fullMode ? "full mode" : ""});
}

} // namespace

HeaderBar::HeaderBar(Workspace& workspace, QAction* close)
    : workspace_(workspace),
      chip_(pushButton(
          {}, [&workspace] { workspace.clearThreadSet(); }, "chip")),
      filter_(new QLineEdit) {
    auto* home = new QToolButton;
    home->setIcon(iconOf(Icon::Logo, Tone::Accent));
    home->setIconSize({22, 22});
    home->setFocusPolicy(Qt::TabFocus);
    home->setAccessibleName("Start page");
    setPlainTip(home, "Close this target, and go to the start page");
    connect(home, &QToolButton::clicked, close, &QAction::trigger);
    chip_->setIcon(iconOf(Icon::Close));
    chip_->setAccessibleName("Chosen threads");
    makeFilter();

    auto* row = hbox({home, name_, details_, nullptr, chip_});
    row->addWidget(filter_, 100);
    row->setContentsMargins(space::s, space::xs, space::m, space::s);
    setLayout(row);
    setLook(this, "chrome");
    connect(&workspace, &Workspace::viewChanged, this, &HeaderBar::presentTarget);
    connect(&workspace, &Workspace::filterChanged, this, &HeaderBar::presentFilter);
    presentFilter();
}

void HeaderBar::makeFilter() {
    filter_->setAccessibleName("Filter");
    filter_->setPlaceholderText("Filter, such as state:lock frame:Pool");
    filter_->setMinimumWidth(200);
    filter_->setMaximumWidth(380);
    filter_->setMaxLength(2000);
    connect(filter_, &QLineEdit::textChanged, &workspace_, &Workspace::setFilterText);
    new QShortcut(Qt::Key_Escape, filter_, filter_, &QLineEdit::clear, Qt::WidgetShortcut);

    QAction* clear = filter_->addAction(iconOf(Icon::Close), QLineEdit::TrailingPosition);
    clear->setText("Clear the filter");
    clear->setVisible(false);
    connect(clear, &QAction::triggered, filter_, &QLineEdit::clear);
    connect(filter_, &QLineEdit::textChanged, clear,
            [clear](const QString& text) { clear->setVisible(!text.isEmpty()); });

    auto* examples = new QMenu(this);
    for (const auto& [term, meaning] : filterExamples) {
        examples->addAction(QString(term) + u'\t' + meaning, [this, term = term] {
            workspace_.addFilterTerm(term);
            filter_->setFocus();
        });
    }
    QAction* help = filter_->addAction(iconOf(Icon::Search), QLineEdit::LeadingPosition);
    help->setText("What the filter understands");
    connect(help, &QAction::triggered, this, [this, examples] {
        examples->popup(filter_->mapToGlobal(QPoint(0, filter_->height())));
    });
}

void HeaderBar::addButton(QAction* action) {
    QPushButton* button = pushButton({}, [action] { action->trigger(); });
    layout()->addWidget(button);
    const auto mirror = [button, action] {
        button->setText(literalCaption(action->iconText()));
        button->setIcon(action->icon());
        button->setToolTip(action->toolTip());
        button->setCheckable(action->isCheckable());
        button->setChecked(action->isChecked());
        button->setEnabled(action->isEnabled());
        button->setVisible(action->isVisible());
    };
    connect(action, &QAction::changed, button, mirror);
    connect(button, &QPushButton::clicked, action, mirror);
    mirror();
}

void HeaderBar::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

void HeaderBar::presentTarget() {
    const SnapshotPtr snapshot = workspace_.snapshot();
    name_->setText(oneLine(snapshot->target.name));
    details_->setText(targetDetails(snapshot->target));
    setPlainTip(name_, name_->text());
    setPlainTip(details_, snapshot->target.fullMode
                              ? "In full mode the agent has the powers of a debugger, and its cost."
                              : details_->text());
    window()->setWindowTitle(name_->text() + " – Loomglass");
}

void HeaderBar::presentFilter() {
    if (filter_->text() != workspace_.filterText()) {
        filter_->setText(workspace_.filterText());
    }
    setLook(filter_, workspace_.filterError().isEmpty() ? "" : "critical");
    const QString& label = workspace_.threadSetLabel();
    chip_->setText(literalCaption(fontMetrics().elidedText(label, Qt::ElideRight, 220)));
    chip_->setVisible(!label.isEmpty());
    setPlainTip(chip_, label + "\nOnly these threads are on show. Click to show all.");
}

} // namespace loomglass
