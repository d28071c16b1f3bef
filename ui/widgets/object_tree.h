#pragma once

#include "models/items/variable_model.h"
#include "models/items/workspace.h"
#include "ui/widgets/table.h"

namespace loomglass {

/// Variables of a live JVM, whose objects open field by field. It is as tall as its rows, up to a
/// limit, and its menu has the `objectActions`.
class ObjectTree : public Table {
public:
    ObjectTree(Workspace& workspace, const QString& accessibleName)
        : ObjectTree(workspace, accessibleName, new VariableModel(workspace.session())) {}

    void setVariables(const std::vector<Variable>& variables);
    const VariableModel& variables() const { return *model_; }

    QSize sizeHint() const override;

protected:
    QString rowText(const QModelIndex& index) const override;
    void resizeEvent(QResizeEvent* event) override;

private:
    ObjectTree(Workspace& workspace, const QString& accessibleName, VariableModel* model);

    void fitColumns();

    VariableModel* model_;
};

} // namespace loomglass
