#include "ui/pages/threads/outline_cells.h"

#include "models/items/stack_detail.h"
#include "models/items/text.h"
#include "models/items/workspace.h"
#include "ui/theme/icons.h"
#include "ui/widgets/painting.h"

#include <QPainter>

namespace loomglass {

int OutlineCells::indentOf(const OutlineRow& row) {
    return space::s + std::min<int>(row.depth, 12) * space::l;
}

QString OutlineCells::text(const OutlineRow& row, int column) const {
    return row.branch ? branchText(row, column)
                      : columns[column].text(outline.snapshot(), outline.threadOf(row));
}

QString OutlineCells::branchText(const OutlineRow& row, int column) const {
    const Snapshot& snapshot = outline.snapshot();
    const Branch& branch = outline.branchOf(row);
    if (column == CountColumn) {
        return countText(branch.total);
    }
    if (!outline.isGroup(row)) {
        return column == NameColumn ? containerTitle(snapshot, branch.container) : QString();
    }
    const Thread& first = outline.threadOf(row);
    switch (column) {
    case NameColumn:
        return stackTitle(snapshot.symbols, first.stack);
    case StateColumn:
        return columns[column].text(snapshot, first);
    case UnchangedColumn:
        return ageText(snapshot, branch.since);
    default:
        const auto& groupText = columns[column].groupText;
        return groupText ? groupText(snapshot, groupKeyOf(first)) : QString();
    }
}

QString OutlineCells::detail(const OutlineRow& row) const {
    const Snapshot& snapshot = outline.snapshot();
    if (!outline.isGroup(row)) {
        // The JVM names a container by its class and hash, which says little without a member.
        const Branch& branch = outline.branchOf(row);
        const ThreadId owner = snapshot.containers[branch.container].owner;
        return owner != 0          ? "scope of #" + QString::number(owner)
               : branch.count == 0 ? QString()
                                   : "with " + threadTitle(snapshot, outline.threadOf(row));
    }
    return stackDetail(snapshot.symbols, outline.threadOf(row).stack);
}

std::vector<Badge> OutlineCells::badges(const OutlineRow& row) const {
    if (row.branch && !outline.isGroup(row)) {
        return {};
    }
    const Thread& thread = outline.threadOf(row);
    auto badges = row.branch ? workspace.badgesOf(groupKeyOf(thread)) : workspace.badgesOf(thread);
    const auto kind = row.branch ? outline.branchOf(row).kind : thread.kind;
    if (kind && kind != ThreadKind::Virtual) {
        badges.push_back({toQString(nameOf(*kind)), meaningOf(*kind)});
    }
    return badges;
}

QString OutlineCells::tooltip(const OutlineRow& row, int column) const {
    const QString shown = text(row, column);
    if (column == StateColumn && !shown.isEmpty()) {
        return meaningOf(outline.threadOf(row).state);
    }
    QStringList lines{shown};
    if (column == NameColumn) {
        lines << (row.branch ? detail(row) : QString());
        for (const Badge& badge : badges(row)) {
            lines << badge.tooltip;
        }
    }
    lines.removeAll(QString());
    return lines.join(u'\n');
}

void OutlineCells::paintName(QPainter& painter, QRect area, const OutlineRow& row) const {
    const Colors& colors = theme().colors();
    area.adjust(indentOf(row) - space::s, 0, 0, 0);
    if (row.branch) {
        paintIcon(painter, QRect(area.topLeft(), QSize(16, area.height())),
                  row.open ? Icon::Opened : Icon::Closed, colors.dimText);
    }
    area.adjust(row.branch || row.depth > 0 ? 20 : space::s, 0, 0, 0);

    const std::vector<Badge> marks = badges(row);
    int reserved = 0;
    for (const Badge& badge : marks) {
        reserved += badgeWidth(badge) + space::m;
    }
    reserved = std::min(reserved, area.width() / 2);
    QString name = text(row, NameColumn);
    if (row.branch && !outline.isGroup(row)) {
        name = withoutPackage(name);
    }
    area.adjust(0, 0, -reserved, 0);
    paintText(painter, area, name, row.branch ? TextStyle::Strong : TextStyle::Body, colors.text);
    area.adjust(0, 0, reserved, 0);
    for (const Badge& badge : marks) {
        paintBadge(painter, area, badge);
    }
    if (row.branch && area.width() > 48) {
        paintText(painter, area, detail(row), TextStyle::Small, colors.dimText);
    }
}

void OutlineCells::paint(QPainter& painter, const QRect& cell, const OutlineRow& row,
                         int column) const {
    QRect area = cell.adjusted(space::s, 0, -space::s, 0);
    const bool hasState = !row.branch || outline.isGroup(row);
    if (column == NameColumn) {
        paintName(painter, area, row);
    } else if (column == StateColumn && hasState) {
        paintState(painter, area, outline.threadOf(row).state);
    } else {
        const Colors& colors = theme().colors();
        if (column == CountColumn && row.branch) {
            const auto all = static_cast<double>(outline.arrangement->members.size());
            paintShare(painter, cell, outline.branchOf(row).total / all,
                       hasState ? theme().color(outline.threadOf(row).state) : colors.accent);
        }
        const bool prominent = column == CountColumn || column == WhereColumn;
        paintText(painter, area, text(row, column), TextStyle::Body,
                  prominent ? colors.text : colors.dimText,
                  columns[column].figure ? Qt::AlignRight : Qt::AlignLeft);
    }
}

} // namespace loomglass
