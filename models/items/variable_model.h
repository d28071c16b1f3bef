#pragma once

#include "models/items/job.h"
#include "models/ports/locals.h"

#include <QAbstractItemModel>

namespace loomglass {

/// Variables as a tree whose objects are read, a page at a time, when they are opened.
class VariableModel : public QAbstractItemModel {
public:
    enum Column : int { NameColumn, ValueColumn, TypeColumn };

    explicit VariableModel(SessionPtr session) : session_(std::move(session)) {}

    /// Rows that keep their name and place stay open, and what is open is read again.
    void setVariables(const std::vector<Variable>& variables) { merge(root_, {variables}); }

    /// Null for the row that stands for further pages.
    const Variable* variableAt(const QModelIndex& index) const;
    /// The names from the root down to this row.
    std::vector<std::string> pathOf(const QModelIndex& index) const;
    /// Reads the next page, if this is the row that stands for it.
    void showMore(const QModelIndex& index);

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& index) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 3; }
    bool hasChildren(const QModelIndex& parent = {}) const override;
    bool canFetchMore(const QModelIndex& parent) const override;
    void fetchMore(const QModelIndex& parent) override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node {
        Variable variable;
        Node* parent = nullptr;
        int row = 0;
        /// In the row for further pages, where they start.
        std::uint32_t next = 0;
        std::vector<std::unique_ptr<Node>> children;
        /// Null until it is first opened.
        std::unique_ptr<Job> job;
    };

    const Node& nodeAt(const QModelIndex& index) const;
    QModelIndex indexOf(const Node& node, int column = 0) const;
    void read(Node& node, std::uint32_t first);
    void merge(Node& node, VariablePage page, std::size_t kept = 0);

    SessionPtr session_;
    Node root_;
};

} // namespace loomglass
