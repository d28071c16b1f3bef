#pragma once

#include "models/items/badge.h"
#include "models/items/outline.h"
#include "models/items/thread_columns.h"

class QPainter;
class QRect;

namespace loomglass {

class Workspace;

/// What the cells of an outline say, and how they look.
struct OutlineCells {
    const Workspace& workspace;
    const std::vector<ThreadColumn>& columns;
    const Outline& outline;

    /// From the left of the first column to the row's arrow.
    static int indentOf(const OutlineRow& row);

    QString text(const OutlineRow& row, int column) const;
    QString tooltip(const OutlineRow& row, int column) const;
    void paint(QPainter& painter, const QRect& cell, const OutlineRow& row, int column) const;

private:
    QString branchText(const OutlineRow& row, int column) const;
    /// What follows a branch's name, and tells it from others of that name.
    QString detail(const OutlineRow& row) const;
    std::vector<Badge> badges(const OutlineRow& row) const;
    void paintName(QPainter& painter, QRect area, const OutlineRow& row) const;
};

} // namespace loomglass
