#include "ui/pages/threads/outline_header.h"

#include "models/items/text.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QSettings>
#include <QStandardItemModel>

namespace loomglass {

OutlineHeader::OutlineHeader(std::vector<ThreadColumn> columns, QWidget* parent)
    : QHeaderView(Qt::Horizontal, parent), columns_(std::move(columns)) {
    auto* titles = new QStandardItemModel(this);
    for (const ThreadColumn& column : columns_) {
        auto* title = new QStandardItem(column.title);
        title->setToolTip(plainTip(column.explanation));
        title->setTextAlignment(Qt::AlignVCenter |
                                (column.figure ? Qt::AlignRight : Qt::AlignLeft));
        title->setData(column.figure ? Qt::DescendingOrder : Qt::AscendingOrder,
                       Qt::InitialSortOrderRole);
        titles->setHorizontalHeaderItem(titles->columnCount(), title);
    }
    setModel(titles);
    setAccessibleName("Columns");
    setSectionsClickable(true);
    setSectionsMovable(true);
    setSortIndicatorShown(true);
}

OutlineHeader::~OutlineHeader() {
    remember();
}

QString OutlineHeader::settingsKey() const {
    return QString("threads/columns-%1-of-%2").arg(static_cast<int>(*mode_)).arg(count());
}

void OutlineHeader::remember() const {
    if (mode_) {
        QSettings().setValue(settingsKey(), saveState());
    }
}

bool OutlineHeader::shownAtFirst(int column) const {
    switch (column) {
    case NameColumn:
    case StateColumn:
        return true;
    case UnchangedColumn:
        return mode_ != OutlineMode::Containers;
    case CountColumn:
        return mode_ != OutlineMode::List;
    case WhereColumn:
        return mode_ != OutlineMode::Groups;
    case IdColumn:
        return mode_ == OutlineMode::List;
    default:
        // More would push the names out of a small window.
        return mode_ == OutlineMode::Groups && columns_[column].groupText;
    }
}

void OutlineHeader::setMode(OutlineMode mode) {
    remember();
    mode_ = mode;
    if (!restoreState(QSettings().value(settingsKey()).toByteArray())) {
        for (int column = 0; column < count(); ++column) {
            moveSection(visualIndex(column), column);
            showSection(column);
            resizeSection(column, columns_[column].width);
            setSectionHidden(column, !shownAtFirst(column));
        }
        mode == OutlineMode::List ? setSortIndicator(IdColumn, Qt::AscendingOrder)
                                  : setSortIndicator(CountColumn, Qt::DescendingOrder);
    }
    fill();
    viewport()->update();
}

ThreadOrder OutlineHeader::order() const {
    int column = std::clamp(sortIndicatorSection(), 0, count() - 1);
    if (column == NameColumn && mode_ == OutlineMode::Groups) {
        column = WhereColumn;
    }
    return {columns_[column].keys, sortIndicatorOrder() == Qt::DescendingOrder,
            column == CountColumn};
}

void OutlineHeader::fill() {
    resizeSection(NameColumn, std::max(180, width() - length() + sectionSize(NameColumn)));
}

void OutlineHeader::resizeEvent(QResizeEvent* event) {
    QHeaderView::resizeEvent(event);
    fill();
}

void OutlineHeader::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int column = NameColumn + 1; column < count(); ++column) {
        QAction* action = menu->addAction(columns_[column].title, [this, column](bool shown) {
            setSectionHidden(column, !shown);
            fill();
        });
        action->setCheckable(true);
        action->setChecked(!isSectionHidden(column));
    }
    menu->popup(event->globalPos());
}

} // namespace loomglass
