#include "ui/pages/heap/classes_tab.h"

#include "models/store/figures.h"

namespace loomglass {
namespace {

TableColumn<ClassCount> classChangeColumn(std::optional<std::int64_t> ClassCount::* change,
                                          std::string (*format)(std::int64_t)) {
    return {.title = "Change",
            .text =
                [=](const ClassCount& row) {
                    return row.*change ? toQString(formatChange(*(row.*change), format))
                                       : "unknown";
                },
            .number = [=](const ClassCount& row) { return (row.*change).value_or(0); },
            .explanation = "Since the last count of this kind.",
            .dim = [=](const ClassCount& row) { return (row.*change).value_or(0) == 0; }};
}

enum ClassColumn : int {
    ClassName,
    ClassLoader,
    ClassObjects,
    ObjectsChange,
    ClassBytes,
    BytesChange
};

} // namespace

ClassesTab::ClassesTab(Workspace& workspace) : HeapTab(workspace) {
    for (const int column : {ClassLoader, ClassObjects, ObjectsChange, ClassBytes, BytesChange}) {
        table_->setColumnWidth(column, 92);
    }
    addBar(makeBar());
    QWidget* content = framed(vbox({table_, rule(), makeFooter()}, 0));
    content->setFocusProxy(table_);
    setContent(content);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &ClassesTab::updateButtons);
    updateButtons();
}

TableModel<ClassCount>* ClassesTab::makeModel() {
    using Row = const ClassCount&;
    TableColumn<ClassCount> bytes =
        figureColumn<ClassCount>("Bytes", &ClassCount::bytes, bytesText,
                                 "Of the objects alone, without what they refer to.");
    bytes.share = [this](Row row) {
        return static_cast<double>(row.bytes) / static_cast<double>(mostBytes_);
    };
    return new TableModel<ClassCount>(
        {{.title = "Class",
          .text = [](Row row) { return oneLine(sourceName(row.name)); },
          .code = true},
         {.title = "Loader",
          .text = [](Row row) { return row.id != 0 ? oneLine(row.loader) : "unknown"; },
          .dim = [](Row) { return true; }},
         figureColumn<ClassCount>("Objects", &ClassCount::count),
         classChangeColumn(&ClassCount::countChange, formatCount),
         bytes,
         classChangeColumn(&ClassCount::bytesChange, formatBytes)},
        this, [](Row row) { return toQString(row.name) + u' ' + QString::number(row.id); });
}

QWidget* ClassesTab::makeBar() {
    scope_->addItems({"All", "Tagged", "Untagged"});
    scope_->setAccessibleName("Which objects");
    garbage_->addItems({"With garbage", "Reachable only"});
    garbage_->setAccessibleName("Garbage");
    setPlainTip(garbage_, "A count of reachable objects runs a full collection first.");
    search_->setPlaceholderText("Find a class");
    search_->setAccessibleName("Find a class");
    search_->setClearButtonEnabled(true);
    connect(scope_, &QComboBox::currentIndexChanged, this, &ClassesTab::invalidate);
    connect(garbage_, &QComboBox::currentIndexChanged, this, &ClassesTab::invalidate);
    connect(search_, &QLineEdit::textChanged, this, &ClassesTab::invalidate);
    QPushButton* count = deskButton(
        "Count", [this] { return countCaption(); }, [this] { desk().count(request()); }, "primary");
    return framed(hbox({scope_, garbage_, search_, count}, space::s, space::m));
}

QWidget* ClassesTab::makeFooter() {
    const auto forChosen = [this](const QString& action, HeapWork work) {
        return [=, this] { return chosen() != nullptr ? desk().withPause(action, work) : ""; };
    };
    loaders_ = framed(hbox({deskButton(
        "Name loaders", [this] { return desk().withPause("Name loaders", HeapWork::Scan); },
        [this] {
            CountRequest slower = request();
            slower.nameLoaders = true;
            desk().count(slower);
        },
        "link")}));
    setPlainTip(loaders_, "Several classes have the same name, and the JVM's quick count does not "
                          "say which is which.");
    QPushButton* holders =
        deskButton("Find holders", forChosen("Find holders", HeapWork::Holders),
                   [this] { desk().findHolders({chosen()->name, chosen()->id}); });
    QPushButton* tag = deskButton("Tag instances…", forChosen("Tag instances…", HeapWork::Scan),
                                  [this] { tagChosen(); });
    return framed(
        vbox({summary_, framed(hbox({holders, tag, nullptr, loaders_}))}, space::s, space::m));
}

CountRequest ClassesTab::request() const {
    return {static_cast<HeapScope>(scope_->currentIndex()), garbage_->currentIndex() == 1};
}

QString ClassesTab::countCaption() const {
    const CountRequest wanted = request();
    return wanted.scope == HeapScope::Tagged && !wanted.reachable
               ? dotted({"Count", "no pause"})
               : desk().withPause("Count", wanted.reachable ? HeapWork::Collect : HeapWork::Count);
}

const ClassCount* ClassesTab::chosen() const {
    const QModelIndexList selected = table_->selectionModel()->selectedRows();
    return selected.empty() ? nullptr : &rows_->at(selected.front().row());
}

void ClassesTab::tagChosen() {
    const HeapSubject type{chosen()->name, chosen()->id};
    askForTagSet(this, desk(), toQString(sourceName(type.className)).section(u'.', -1),
                 desk().withPause("Tags every instance", HeapWork::Scan),
                 [type](HeapPort& heap, const std::string& name, const Work& work) {
                     return heap.tagInstances(name, type, work);
                 });
}

void ClassesTab::refresh() {
    const CountRequest wanted = request();
    const auto count = desk().facts().count(wanted.scope, wanted.reachable);
    if (const std::pair now(count, search_->text().trimmed());
        count && std::exchange(shown_, now) != now) {
        present(*count, now.second);
    }
    updateButtons();
    if (!count) {
        showEmpty(Icon::Heap, "Not counted yet",
                  desk().connected() ? "A count pauses the JVM, so it runs only when you ask."
                                     : "Nobody had asked for such a count by this moment.");
    } else if (count->classes.empty()) {
        showEmpty(Icon::Heap, "No such objects",
                  "The count found none: " + pauseText(count->pause));
    } else if (rows_->rowCount() == 0) {
        showEmpty(Icon::Search, "No class matches", "Only classes that have objects are listed.",
                  {"Show all classes", [this] { search_->clear(); }});
    } else {
        showContent();
    }
}

void ClassesTab::present(const HeapCount& count, const QString& search) {
    std::vector<ClassCount> rows;
    HeapShare total;
    for (const ClassCount& row : count.classes) {
        if (toQString(sourceName(row.name)).contains(search, Qt::CaseInsensitive) ||
            toQString(row.name) == search) {
            rows.push_back(row);
            total = {total.count + row.count, total.bytes + row.bytes};
        }
    }
    mostBytes_ = rows.empty() ? 1 : std::max<std::int64_t>(1, rows.front().bytes);
    loaders_->setVisible(std::ranges::count(rows, 0U, &ClassCount::id) > 0);
    table_->setColumnHidden(ObjectsChange, !count.since);
    table_->setColumnHidden(BytesChange, !count.since);
    summary_->setText(
        dotted({countText(total.count, "object"), bytesText(total.bytes), pauseText(count.pause),
                count.since ? "changes since " + clockText(*count.since) : ""}));
    rows_->setRows(std::move(rows));
}

} // namespace loomglass
