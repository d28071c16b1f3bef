#pragma once

#include <QTreeView>

class QMenu;

namespace loomglass {

/// The window's table, and its tree if `setRootIsDecorated` is turned on. It paints the roles of
/// `TableRole`, sorts by a click on the header, and copies.
class Table : public QTreeView {
    Q_OBJECT

public:
    /// `stretchColumn` takes the width that the others leave.
    Table(const QString& accessibleName, QAbstractItemModel* model, int stretchColumn = 0);

    /// Makes it as tall as its rows, up to `most`, for use in a page that scrolls as a whole.
    void fitRows(int most);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    /// The user has moved to a row, by mouse or keyboard.
    void picked(const QModelIndex& index);
    /// A context menu is about to open, and can take more actions.
    void menuOpening(QMenu* menu, const QModelIndex& index);

protected:
    /// Tab-separated, by default.
    virtual QString rowText(const QModelIndex& index) const;

    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option,
                 const QModelIndex& index) const override;

private:
    QString allText() const;

    int mostRows_ = 0;
};

} // namespace loomglass
