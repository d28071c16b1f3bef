#include "ui/pages/heap/set_objects.h"

#include <QSplitter>

namespace loomglass {
namespace {

constexpr std::uint32_t objectsAtFirst = 200;
constexpr std::uint32_t mostObjectsListed = 20'000;

TableModel<TaggedObject>* taggedObjectModel(QObject* parent) {
    using Row = const TaggedObject&;
    return new TableModel<TaggedObject>(
        {figureColumn<TaggedObject>("Number", &TaggedObject::number),
         {.title = "Class",
          .text = [](Row row) { return oneLine(sourceName(row.className)); },
          .code = true},
         figureColumn<TaggedObject>("Bytes", &TaggedObject::bytes, bytesText)},
        parent, [](Row row) { return QString::number(row.number); });
}

} // namespace

SetObjects::SetObjects(Workspace& workspace)
    : HeapTab(workspace),
      rows_(taggedObjectModel(this)),
      fields_(new ObjectTree(workspace, "Fields of the object")) {
    table_->setColumnWidth(0, 80);
    table_->setColumnWidth(2, 70);
    more_ = pushButton(
        "List more",
        [this] {
            wanted_ *= 10;
            stale_ = true;
            invalidate();
        },
        "link");
    QPushButton* findPath = deskButton(
        "Path from a root",
        [this] {
            return chosen() != 0 ? desk().withPause("Path from a root", HeapWork::Path) : "";
        },
        [this] { desk().findPath(chosen()); });
    path_->setReadOnly(true);
    path_->setAccessibleName("Path");
    path_->setFont(theme().font(TextStyle::Code));
    path_->setLineWrapMode(QPlainTextEdit::NoWrap);
    path_->hide();
    fields_->hide();
    workspace.track(opening_, "Opening the object");

    auto* halves = new QSplitter;
    halves->addWidget(table_);
    halves->addWidget(framed(vbox({scrolling(framed(vbox({fields_, nullptr}, 0))), path_}, 0)));
    halves->setHandleWidth(1);
    halves->setChildrenCollapsible(false);
    halves->setSizes({4500, 5500});
    QVBoxLayout* column =
        vbox({halves, rule(), framed(hbox({more_, nullptr, findPath}, space::s, space::s))}, 0);
    column->setStretch(0, 1);
    setContent(framed(column));

    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &SetObjects::openChosen);
    connect(&desk(), &HeapDesk::pathFound, this, &SetObjects::showPath);
    updateButtons();
}

void SetObjects::setSet(const TagSet& set) {
    if (set_ != set.name || taggedAt_ != set.pause.time) {
        set_ = set.name;
        taggedAt_ = set.pause.time;
        wanted_ = objectsAtFirst;
        job().cancel();
        rows_->setRows({});
    } else if (alive_ == set.alive()) {
        return;
    }
    alive_ = set.alive();
    stale_ = true;
    invalidate();
}

std::uint64_t SetObjects::chosen() const {
    const QModelIndexList selected = table_->selectionModel()->selectedRows();
    return selected.empty() ? 0 : rows_->at(selected.front().row()).number;
}

void SetObjects::openChosen() {
    updateButtons();
    if (std::exchange(opened_, chosen()) == chosen()) {
        return;
    }
    path_->hide();
    fields_->hide();
    opening_.cancel();
    if (opened_ == 0 || !desk().connected()) {
        return;
    }
    opening_.run(
        [session = workspace().session(),
         object =
             rows_->at(table_->selectionModel()->selectedRows().front().row())](const Work& work) {
            const std::string type = sourceName(object.className);
            return Variable{.name = "object " + std::to_string(object.number),
                            .type = type,
                            .value = type.substr(type.rfind('.') + 1),
                            .object = session->port<HeapPort>()->handleOf(object.number, work),
                            .expandable = true};
        },
        [this](const auto& object) {
            fields_->setVariables({*object});
            fields_->expand(fields_->model()->index(0, 0));
            fields_->show();
        });
}

void SetObjects::showPath(std::uint64_t number, const RootPath& path) {
    QStringList lines;
    for (const std::string& line : describePath(path)) {
        lines << oneLine(line);
    }
    lines << ""
          << dotted(
                 {"Object " + countText(static_cast<std::int64_t>(number)), pauseText(path.pause)});
    path_->setPlainText(lines.join(u'\n'));
    path_->show();
}

void SetObjects::refresh() {
    if (!desk().connected() || !std::exchange(stale_, false)) {
        return;
    }
    job().run(
        [session = workspace().session(), set = set_, wanted = wanted_](const Work& work) {
            return session->port<HeapPort>()->objectsOf(set, 0, wanted, work);
        },
        [this](const auto& objects) {
            rows_->setRows(*objects);
            more_->setVisible(objects->size() == wanted_ && wanted_ < mostObjectsListed);
            openChosen();
            objects->empty() ? showEmpty(Icon::Check, "No object is alive", {}) : showContent();
        });
}

} // namespace loomglass
