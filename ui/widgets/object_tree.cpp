#include "ui/widgets/object_tree.h"

#include "models/items/text.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/object_actions.h"

#include <QHeaderView>
#include <QMenu>

namespace loomglass {
namespace {

constexpr int mostObjectRows = 14;

} // namespace

ObjectTree::ObjectTree(Workspace& workspace, const QString& accessibleName, VariableModel* model)
    : Table(accessibleName, model, VariableModel::ValueColumn), model_(model) {
    model->setParent(this);
    setSortingEnabled(false);
    setHeaderHidden(true);
    setRootIsDecorated(true);
    setIndentation(space::m);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    fitRows(mostObjectRows);
    for (const auto signal : {&Table::expanded, &Table::collapsed}) {
        connect(this, signal, this, &ObjectTree::fitColumns);
    }
    connect(model, &VariableModel::rowsInserted, this, &ObjectTree::fitColumns);
    for (const auto signal : {&Table::activated, &Table::clicked}) {
        connect(this, signal, model, &VariableModel::showMore);
    }
    connect(this, &Table::menuOpening, [this, &workspace](QMenu* menu, const QModelIndex& index) {
        const Variable* variable = model_->variableAt(index);
        if (variable == nullptr || variable->value.empty()) {
            return;
        }
        menu->addAction("Copy value",
                        [text = toQString(variable->value)] { copyToClipboard(text); });
        for (const ObjectAction& action : objectActions()) {
            if (variable->object != 0) {
                menu->addAction(action.title, this, [this, &workspace, action, chosen = *variable] {
                    action.run(workspace, this, chosen);
                });
            }
        }
    });
}

void ObjectTree::setVariables(const std::vector<Variable>& variables) {
    model_->setVariables(variables);
}

QSize ObjectTree::sizeHint() const {
    int rows = 0;
    for (QModelIndex row = model_->index(0, 0); row.isValid() && rows < mostObjectRows;
         row = indexBelow(row)) {
        ++rows;
    }
    return {200, rows * space::row};
}

QString ObjectTree::rowText(const QModelIndex& index) const {
    const Variable* variable = model_->variableAt(index);
    if (variable == nullptr) {
        return {};
    }
    return QString(2 * (std::ssize(model_->pathOf(index)) - 1), u' ') +
           toQString(
               variable->type + " " + variable->name + " = " +
               (variable->value.empty() ? "<" + variable->unavailable + ">" : variable->value));
}

void ObjectTree::resizeEvent(QResizeEvent* event) {
    Table::resizeEvent(event);
    fitColumns();
}

void ObjectTree::fitColumns() {
    // The hints leave more room around the text than a narrow pane can spare.
    const auto fit = [&](int column, int percent) {
        setColumnWidth(column, std::min(sizeHintForColumn(column) - space::l,
                                        viewport()->width() * percent / 100));
    };
    fit(VariableModel::NameColumn, 38);
    fit(VariableModel::TypeColumn, 20);
    updateGeometry();
}

} // namespace loomglass
