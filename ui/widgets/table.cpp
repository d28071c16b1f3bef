#include "ui/widgets/table.h"

#include "models/items/table_model.h"
#include "ui/widgets/basics.h"
#include "ui/widgets/painting.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>

namespace loomglass {
namespace {

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {QStyledItemDelegate::sizeHint(option, index).width() + 2 * space::l, space::row};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Colors& colors = theme().colors();
        painter->save();
        if (const QVariant share = index.data(ShareRole); share.isValid()) {
            paintShare(*painter, option.rect, share.toDouble(), colors.accent);
        }
        QRect area = option.rect.adjusted(space::s, 0, -space::s, 0);
        if (const QVariant state = index.data(StateRole); state.isValid()) {
            paintState(*painter, area, static_cast<ThreadState>(state.toInt()));
        } else if (const QVariant tone = index.data(BadgeRole);
                   tone.isValid() && !index.data().toString().isEmpty()) {
            paintBadge(*painter, area,
                       {index.data().toString(), {}, static_cast<Tone>(tone.toInt())});
        } else {
            const bool right = (index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0;
            paintText(*painter, area, index.data().toString(),
                      index.data(CodeRole).toBool() ? TextStyle::Code : TextStyle::Body,
                      index.data(DimRole).toBool() ? colors.dimText : colors.text,
                      right ? Qt::AlignRight : Qt::AlignLeft);
        }
        painter->restore();
    }
};

} // namespace

Table::Table(const QString& accessibleName, QAbstractItemModel* model, int stretchColumn) {
    setAccessibleName(accessibleName);
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    header()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
    header()->setStretchLastSection(false);
    if (stretchColumn < header()->count()) {
        header()->setSectionResizeMode(stretchColumn, QHeaderView::Stretch);
    }
    connect(this, &Table::clicked, this, &Table::picked);
}

void Table::fitRows(int most) {
    updateGeometry();
    if (std::exchange(mostRows_, most) != 0) {
        return;
    }
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(model(), &QAbstractItemModel::rowsInserted, this, &Table::updateGeometry);
    connect(model(), &QAbstractItemModel::rowsRemoved, this, &Table::updateGeometry);
    connect(model(), &QAbstractItemModel::modelReset, this, &Table::updateGeometry);
}

QSize Table::sizeHint() const {
    if (mostRows_ == 0) {
        return QTreeView::sizeHint();
    }
    const int rows = std::min(model()->rowCount(), mostRows_);
    const int heading = isHeaderHidden() ? 0 : header()->sizeHint().height();
    return {200, heading + (rows == 0 ? 0 : rows * sizeHintForRow(0))};
}

QSize Table::minimumSizeHint() const {
    return mostRows_ == 0 ? QTreeView::minimumSizeHint() : QSize(0, 0);
}

QString Table::rowText(const QModelIndex& index) const {
    QStringList cells;
    for (int column = 0; column < header()->count(); ++column) {
        cells << index.siblingAtColumn(column).data().toString();
    }
    return cells.join(u'\t');
}

QString Table::allText() const {
    QString text;
    for (QModelIndex row = model()->index(0, 0); row.isValid(); row = indexBelow(row)) {
        if (const QString line = rowText(row); !line.isEmpty()) {
            text += line + u'\n';
        }
    }
    return text;
}

void Table::keyPressEvent(QKeyEvent* event) {
    if (event == QKeySequence::Copy) {
        copyToClipboard(currentIndex().isValid() ? rowText(currentIndex()) : allText());
        return;
    }
    const QModelIndex before = currentIndex();
    QTreeView::keyPressEvent(event);
    if (currentIndex() != before) {
        emit picked(currentIndex());
    }
}

void Table::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (index.isValid()) {
        menu->addAction("Copy", [text = rowText(index)] { copyToClipboard(text); });
    }
    menu->addAction("Copy all", [this] { copyToClipboard(allText()); });
    emit menuOpening(menu, index);
    menu->popup(event->globalPos());
}

void Table::drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                    const QModelIndex& index) const {
    if (selectionModel()->isSelected(index)) {
        painter->fillRect(option.rect, theme().colors().selection);
    }
    QTreeView::drawRow(painter, option, index);
    if (hasFocus() && index.siblingAtColumn(0) == currentIndex().siblingAtColumn(0)) {
        painter->fillRect(0, option.rect.top(), 2, option.rect.height(), theme().colors().accent);
    }
}

} // namespace loomglass
