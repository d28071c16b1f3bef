#pragma once

#include "models/items/badge.h"
#include "models/items/text.h"

#include <QAbstractTableModel>

#include <functional>
#include <numeric>

namespace loomglass {

/// The roles that `Table` paints by.
enum TableRole : int {
    /// A `ThreadState` as an int: the cell is a state chip.
    StateRole = Qt::UserRole,
    /// From 0 to 1: the cell has a bar under its text.
    ShareRole,
    /// True: the cell is code.
    CodeRole,
    /// True: the cell is dimmed.
    DimRole,
    /// A `Tone` as an int: the cell's text, if it has any, is a badge.
    BadgeRole
};

/// Only `title` and `text` are needed.
template <class Row>
struct TableColumn {
    QString title;
    std::function<QString(const Row&)> text;
    /// Makes it a column of figures, which is right-aligned and sorts by this.
    std::function<double(const Row&)> number;
    /// For the header.
    QString explanation;
    std::function<QString(const Row&)> tooltip;
    std::function<ThreadState(const Row&)> state;
    std::function<double(const Row&)> share;
    std::function<bool(const Row&)> dim;
    bool code = false;
    std::function<Tone(const Row&)> badge;
};

/// A table over a vector. It sorts on the GUI thread, so it is for up to some thousands of rows.
template <class Row>
class TableModel : public QAbstractTableModel {
public:
    /// With `identity`, a row stays selected through `setRows`; without, its position does.
    explicit TableModel(std::vector<TableColumn<Row>> columns, QObject* parent = nullptr,
                        std::function<QString(const Row&)> identity = {})
        : QAbstractTableModel(parent),
          columns_(std::move(columns)),
          identity_(std::move(identity)) {}

    const Row& at(int row) const { return rows_[order_[row]]; }

    /// Is no reset, so views keep their scroll position and selection.
    void setRows(std::vector<Row> rows) {
        const int before = rowCount();
        const int after = static_cast<int>(rows.size());
        if (after > before) {
            beginInsertRows({}, before, after - 1);
            rows_.insert(rows_.end(), rows.begin() + before, rows.end());
            order_.resize(after);
            std::iota(order_.begin() + before, order_.end(), before);
            endInsertRows();
        }
        rearrange(std::move(rows));
        if (after < before) {
            beginRemoveRows({}, after, before - 1);
            order_.resize(after);
            rows_.erase(rows_.begin() + after, rows_.end());
            endRemoveRows();
        }
    }

    void sort(int column, Qt::SortOrder order) override {
        sortColumn_ = column;
        descending_ = order == Qt::DescendingOrder;
        rearrange(rows_);
    }

    int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(order_.size());
    }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
            return {};
        }
        const auto& column = columns_[section];
        switch (role) {
        case Qt::DisplayRole:
            return column.title;
        case Qt::ToolTipRole:
            return plainTip(column.explanation);
        case Qt::TextAlignmentRole:
            return int(Qt::AlignVCenter | (column.number ? Qt::AlignRight : Qt::AlignLeft));
        default:
            return {};
        }
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const auto& column = columns_[index.column()];
        const Row& row = at(index.row());
        switch (role) {
        case Qt::DisplayRole:
            return column.text(row);
        case Qt::ToolTipRole:
            return plainTip(column.tooltip ? column.tooltip(row) : column.text(row));
        case Qt::TextAlignmentRole:
            return headerData(index.column(), Qt::Horizontal, role);
        case StateRole:
            return column.state ? static_cast<int>(column.state(row)) : QVariant();
        case ShareRole:
            return column.share ? column.share(row) : QVariant();
        case CodeRole:
            return column.code;
        case DimRole:
            return column.dim && column.dim(row);
        case BadgeRole:
            return column.badge ? static_cast<int>(column.badge(row)) : QVariant();
        default:
            return {};
        }
    }

private:
    template <class Key>
    void sortBy(const std::function<Key(const Row&)>& keyOf, std::size_t count) {
        std::vector<Key> keys(count);
        std::transform(rows_.begin(), rows_.begin() + count, keys.begin(), keyOf);
        std::sort(order_.begin(), order_.begin() + count, [&](int a, int b) {
            if (keys[a] == keys[b]) {
                return a < b;
            }
            return descending_ ? keys[b] < keys[a] : keys[a] < keys[b];
        });
    }

    /// Puts `rows` first, in order. Old rows fill the rest until they are removed.
    void rearrange(std::vector<Row> rows) {
        emit layoutAboutToBeChanged();
        const QModelIndexList held = identity_ ? persistentIndexList() : QModelIndexList();
        QStringList identities;
        for (const QModelIndex& each : held) {
            identities << identity_(at(each.row()));
        }
        std::ranges::move(rows, rows_.begin());
        std::iota(order_.begin(), order_.end(), 0);
        if (sortColumn_ >= 0) {
            const auto& column = columns_[sortColumn_];
            column.number ? sortBy(column.number, rows.size()) : sortBy(column.text, rows.size());
        }
        QHash<QString, int> positions;
        for (int row = 0; !held.empty() && row < std::ssize(rows); ++row) {
            positions.insert(identity_(at(row)), row);
        }
        for (qsizetype i = 0; i < held.size(); ++i) {
            changePersistentIndex(held[i],
                                  index(positions.value(identities[i], -1), held[i].column()));
        }
        emit layoutChanged();
    }

    std::vector<TableColumn<Row>> columns_;
    std::function<QString(const Row&)> identity_;
    std::vector<Row> rows_;
    std::vector<int> order_;
    int sortColumn_ = -1;
    bool descending_ = false;
};

} // namespace loomglass
