#pragma once

#include "models/ports/locals.h"

#include <QString>

class QWidget;

namespace loomglass {

class Workspace;

/// Something that the user can do with any object of an `ObjectTree`.
struct ObjectAction {
    QString title;
    void (*run)(Workspace& workspace, QWidget* parent, const Variable& variable);
};

std::vector<ObjectAction> objectActions();

} // namespace loomglass
