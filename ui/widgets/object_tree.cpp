#include "ui/widgets/object_tree.h"

#include "models/items/table_model.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/object_actions.h"
#include "ui/widgets/painting.h"

#include <QHeaderView>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>

namespace loomglass {
namespace {

constexpr int mostObjectRows = 14;

/// The value comes first, and the declared type gets the room that is left.
class ValueAndTypeDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        constexpr int narrowestType = 40;
        const Colors& colors = theme().colors();
        const bool known = index.data(CodeRole).toBool();
        QRect area = option.rect.adjusted(0, 0, -space::xs, 0);
        painter->save();
        paintText(*painter, area, index.data().toString(),
                  known ? TextStyle::Code : TextStyle::Body, known ? colors.text : colors.dimText);
        if (area.width() >= narrowestType) {
            paintText(*painter, area,
                      index.siblingAtColumn(VariableModel::TypeColumn).data().toString(),
                      TextStyle::Small, colors.dimText, Qt::AlignRight);
        }
        painter->restore();
    }
};

} // namespace

ObjectTree::ObjectTree(Workspace& workspace, const QString& accessibleName, VariableModel* model)
    : Table(accessibleName, model, VariableModel::ValueColumn), model_(model) {
    model->setParent(this);
    setSortingEnabled(false);
    setHeaderHidden(true);
    setRootIsDecorated(true);
    setColumnHidden(VariableModel::TypeColumn, true);
    setItemDelegateForColumn(VariableModel::ValueColumn, new ValueAndTypeDelegate(this));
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
    // The hint leaves more room around the text than a narrow pane can spare.
    setColumnWidth(VariableModel::NameColumn,
                   std::min(sizeHintForColumn(VariableModel::NameColumn) - space::m,
                            viewport()->width() * 2 / 5));
    updateGeometry();
}

} // namespace loomglass
