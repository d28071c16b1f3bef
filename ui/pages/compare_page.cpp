#include "ui/pages/compare_page.h"

#include "models/items/stack_detail.h"
#include "models/items/thread_scope.h"
#include "models/ports/targets.h"

#include <QAction>
#include <QFileDialog>

#include <ranges>

namespace loomglass {
namespace {

using CompareRow = ComparePage::Row;

constexpr std::size_t mostComparedRows = 1000;

TableColumn<CompareRow> compareFigure(const QString& title, std::uint32_t GroupChange::* count) {
    return {.title = title,
            .text = [count](const CompareRow& row) { return countText(row.group.*count); },
            .number = [count](const CompareRow& row) { return row.group.*count; }};
}

TableModel<CompareRow>* compareModel(std::vector<TableColumn<CompareRow>> columns,
                                     QObject* parent) {
    const auto stack = [](const CompareRow& row) {
        return stackText(row.snapshot->symbols, row.group.key.stack);
    };
    const auto state = [](const CompareRow& row) { return toQString(nameOf(row.group.key.state)); };
    const auto where = [](const CompareRow& row) {
        return dotted({stackTitle(row.snapshot->symbols, row.group.key.stack),
                       stackDetail(row.snapshot->symbols, row.group.key.stack)});
    };
    columns.insert(columns.begin(),
                   {{.title = "Group", .text = where, .tooltip = stack},
                    {.title = "State", .text = state, .state = [](const CompareRow& row) {
                         return row.group.key.state;
                     }}});
    return new TableModel<CompareRow>(std::move(columns), parent, [state](const CompareRow& row) {
        return state(row) + QString::number(row.group.key.stack) +
               (row.group.after == 0 ? "-" : "");
    });
}

TableColumn<CompareRow> growthColumn() {
    return {.title = "Change",
            .text =
                [](const CompareRow& row) {
                    const GroupChange& group = row.group;
                    return QString(group.before == 0  ? "new "
                                   : group.after == 0 ? "gone "
                                                      : "") +
                           (group.growth() > 0 ? "+" : "−") + countText(std::abs(group.growth()));
                },
            .number = [](const CompareRow& row) { return row.group.growth(); }};
}

QWidget* comparePart(const QString& title, const QString& explanation, QWidget* body) {
    QLabel* header = sectionHeader(title, explanation);
    header->setContentsMargins(space::s, space::m, 0, 0);
    QWidget* part = framed(vbox({header, body}, space::xs));
    QSizePolicy equalShare(QSizePolicy::Preferred, QSizePolicy::Ignored);
    equalShare.setVerticalStretch(1);
    part->setSizePolicy(equalShare);
    return part;
}

} // namespace

ComparedFile& ComparedFile::of(Workspace& workspace) {
    auto* existing = workspace.findChild<ComparedFile*>();
    return existing != nullptr ? *existing : *new ComparedFile(&workspace);
}

void ComparedFile::set(SessionPtr session) {
    discard(std::exchange(session_, std::move(session)));
    emit changed();
}

QAction* makeCompareAction(const ActionContext& context) {
    auto* action = new QAction("Co&mpare with a file…", context.parent);
    auto* job = new Job(action);
    context.workspace.track(*job, "Opening the file to compare");
    const auto open = [context, job](const QString& path) {
        job->run([&targets = context.targets, file = QFile::encodeName(path).toStdString()](
                     const Work& work) { return targets.openFiles({file}, work); },
                 [&workspace = context.workspace](const std::shared_ptr<const SessionPtr>& other) {
                     for (const std::string& warning : (*other)->warnings()) {
                         workspace.announce(toQString(warning), Tone::Warning);
                     }
                     ComparedFile::of(workspace).set(*other);
                     workspace.showPage("Compare");
                 });
    };
    QObject::connect(action, &QAction::triggered, action, [parent = context.parent, action, open] {
        auto* dialog = new QFileDialog(parent, "Compare with a dump or a recording");
        dialog->setFileMode(QFileDialog::ExistingFile);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        QObject::connect(dialog, &QFileDialog::fileSelected, action, open);
        dialog->open();
    });
    QObject::connect(&ComparedFile::of(context.workspace), &ComparedFile::wanted, action,
                     &QAction::trigger);
    return action;
}

ComparePage::ComparePage(Workspace& workspace)
    : Page(workspace),
      file_(ComparedFile::of(workspace)),
      changes_(compareModel({compareFigure("Before", &GroupChange::before),
                             compareFigure("After", &GroupChange::after), growthColumn()},
                            this)),
      unmoved_(compareModel({compareFigure("Threads", &GroupChange::after)}, this)),
      closeFile_(pushButton("Close the other file", [this] { file_.set(nullptr); })),
      unmovedPart_(comparePart("Did not move", "The same threads, with the same stack and state.",
                               makeTable("Threads that did not move", unmoved_))),
      stackPart_(comparePart("Its stack", {}, scrolling(framed(vbox({stack_, nullptr}))))) {
    QHBoxLayout* heading = hbox(
        {title_, closeFile_, pushButton("Compare with a file…", [this] { emit file_.wanted(); })});
    heading->setStretch(0, 1);
    Table* changes = makeTable("Groups that changed", changes_);
    QWidget* content =
        framed(vbox({framed(vbox({framed(heading), summary_}, space::xs, space::s)),
                     comparePart("Groups that changed", {}, changes), unmovedPart_, stackPart_},
                    0, space::s));
    content->setFocusProxy(changes);
    setContent(content);
    stackPart_->hide();
    connect(&file_, &ComparedFile::changed, this, [this] {
        stackPart_->hide();
        invalidate();
    });
}

Table* ComparePage::makeTable(const QString& name, TableModel<Row>* model) {
    auto* table = new Table(name, model);
    for (int column = 1; column < model->columnCount(); ++column) {
        table->setColumnWidth(column, column == 1 || column == 4 ? 96 : 80);
    }
    connect(table, &Table::picked, this,
            [this, model](const QModelIndex& index) { pick(model->at(index.row())); });
    return table;
}

void ComparePage::refresh() {
    const std::vector<Moment>& moments = workspace().moments();
    const auto range = workspace().range();
    const WallTime from = range ? range->from : moments.empty() ? WallTime{} : moments.front().time;
    job().run(
        [session = workspace().session(), other = file_.session(), from,
         scope = ThreadScope(workspace())](const Work& work) {
            SnapshotPtr before = other ? other->latest() : session->at(from, work);
            SnapshotPtr after = scope.view().snapshot;
            if (after->time < before->time) {
                std::swap(before, after);
            }
            return diffSnapshots(before, after, scope.choice(), !other);
        },
        [this](const std::shared_ptr<const Diff>& diff) { present(diff); });
}

void ComparePage::present(const std::shared_ptr<const Diff>& diff) {
    const bool twoFiles = file_.session() != nullptr;
    if (!twoFiles && diff->before->time == diff->after->time) {
        showEmpty(Icon::Clock, "Nothing to compare with yet",
                  workspace().moments().size() > 1 || workspace().connected()
                      ? "Drag over the history strip to pick two moments, or choose another file."
                      : "This file holds one moment. Choose another dump or recording.",
                  {"Compare with a file…", [this] { emit file_.wanted(); }});
        return;
    }
    std::vector<Row> changes;
    for (const GroupChange& each : diff->changes | std::views::take(mostComparedRows)) {
        changes.push_back({each, each.after == 0 ? diff->before : diff->after});
    }
    std::vector<Row> unmoved;
    for (const Group& group : diff->unmoved.groups | std::views::take(mostComparedRows)) {
        unmoved.push_back({{group.count, group.count, group.key}, diff->after});
    }
    const bool cut =
        diff->changes.size() + diff->unmoved.groups.size() > changes.size() + unmoved.size();
    changes_->setRows(std::move(changes));
    unmoved_->setRows(std::move(unmoved));
    diff_ = diff;

    const auto side = [&](const Snapshot& snapshot) {
        return twoFiles ? oneLine(snapshot.target.name) : clockText(snapshot.time);
    };
    title_->setText(side(*diff->before) + " → " + side(*diff->after));
    summary_->setText(toQString(diff->summary() + ' ' + diff->caveat()) +
                      (cut ? " The " + countText(mostComparedRows) + " largest are listed." : ""));
    closeFile_->setVisible(twoFiles);
    unmovedPart_->setVisible(diff->sameProcess);
    showContent();
}

void ComparePage::pick(const Row& row) {
    const SnapshotPtr other = file_.session() ? file_.session()->latest() : nullptr;
    const bool onShow = other ? row.snapshot != other : row.group.after != 0;
    workspace().select(onShow ? Selection{.group = row.group.key} : Selection{});
    stackPart_->setVisible(!onShow);
    // Ids of two files can be equal, and the view keeps a stack that it takes for the same.
    stack_->setStack(row.snapshot->symbols, 0);
    stack_->setStack(row.snapshot->symbols, row.group.key.stack);
}

} // namespace loomglass
