#include "models/items/variable_model.h"

#include "models/items/table_model.h"

namespace loomglass {
namespace {

QString variableValueText(const Variable& variable) {
    return variable.unavailable.empty()
               ? toQString(variable.value +
                           (variable.summary.empty() ? "" : " " + variable.summary))
               : toQString(variable.unavailable);
}

} // namespace

const VariableModel::Node& VariableModel::nodeAt(const QModelIndex& index) const {
    return index.isValid() ? *static_cast<const Node*>(index.constInternalPointer()) : root_;
}

QModelIndex VariableModel::indexOf(const Node& node, int column) const {
    return &node == &root_ ? QModelIndex() : createIndex(node.row, column, &node);
}

const Variable* VariableModel::variableAt(const QModelIndex& index) const {
    return index.isValid() && nodeAt(index).next == 0 ? &nodeAt(index).variable : nullptr;
}

std::vector<std::string> VariableModel::pathOf(const QModelIndex& index) const {
    std::vector<std::string> path;
    for (const Node* node = &nodeAt(index); node != &root_; node = node->parent) {
        if (!node->variable.asFields) {
            path.insert(path.begin(), node->variable.name);
        }
    }
    return path;
}

void VariableModel::showMore(const QModelIndex& index) {
    if (const Node& node = nodeAt(index); node.next != 0 && !node.parent->job->busy()) {
        read(*node.parent, node.next);
    }
}

/// From 0 it replaces the rows that there are; from elsewhere it adds a page.
void VariableModel::read(Node& node, std::uint32_t first) {
    if (!node.job) {
        node.job = std::make_unique<Job>();
        connect(node.job.get(), &Job::failed, this, [this, &node](const QString& reason) {
            merge(node, {{{.name = "…", .unavailable = reason.toStdString()}}});
        });
    }
    const std::size_t shown = node.children.size() - (node.children.empty() ? 0 : 1);
    node.job->run(
        [session = session_, parent = node.variable, first, shown](const Work& work) {
            VariablePage all{{}, first};
            do {
                VariablePage page = session->port<LocalsPort>()->children(parent, all.next, work);
                std::ranges::move(page.variables, std::back_inserter(all.variables));
                all.next = page.next;
            } while (first == 0 && all.next != 0 && all.variables.size() < shown);
            return all;
        },
        [this, &node, kept = first == 0 ? 0 : shown](const auto& page) {
            merge(node, *page, kept);
        });
}

void VariableModel::merge(Node& node, VariablePage page, std::size_t kept) {
    if (page.next != 0) {
        page.variables.push_back({.name = "Show more…"});
    }
    auto& children = node.children;
    const int end = static_cast<int>(kept + page.variables.size());
    int row = static_cast<int>(kept);
    for (; row < std::min<int>(end, children.size()); ++row) {
        Node& child = *children[row];
        Variable& variable = page.variables[row - kept];
        if (child.variable.name != variable.name ||
            child.variable.expandable != variable.expandable) {
            break;
        }
        child.variable = std::move(variable);
        emit dataChanged(indexOf(child), indexOf(child, TypeColumn));
        if (child.job) {
            read(child, 0);
        }
    }
    if (row < std::ssize(children)) {
        beginRemoveRows(indexOf(node), row, static_cast<int>(children.size()) - 1);
        children.resize(row);
        endRemoveRows();
    }
    if (row < end) {
        beginInsertRows(indexOf(node), row, end - 1);
        for (; row < end; ++row) {
            children.push_back(
                std::make_unique<Node>(Node{std::move(page.variables[row - kept]), &node, row}));
        }
        children.back()->next = page.next;
        endInsertRows();
    }
}

QModelIndex VariableModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? indexOf(*nodeAt(parent).children[row], column)
                                         : QModelIndex();
}

QModelIndex VariableModel::parent(const QModelIndex& index) const {
    return index.isValid() ? indexOf(*nodeAt(index).parent) : QModelIndex();
}

int VariableModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent).children.size());
}

bool VariableModel::hasChildren(const QModelIndex& parent) const {
    return rowCount(parent) > 0 || (parent.column() == 0 && nodeAt(parent).variable.expandable);
}

bool VariableModel::canFetchMore(const QModelIndex& parent) const {
    return nodeAt(parent).variable.expandable && !nodeAt(parent).job;
}

void VariableModel::fetchMore(const QModelIndex& parent) {
    if (canFetchMore(parent)) {
        read(*static_cast<Node*>(parent.internalPointer()), 0);
    }
}

QVariant VariableModel::data(const QModelIndex& index, int role) const {
    const Variable& variable = nodeAt(index).variable;
    switch (index.isValid() ? role : -1) {
    case Qt::DisplayRole:
        return index.column() == NameColumn    ? oneLine(variable.name)
               : index.column() == ValueColumn ? oneLine(variableValueText(variable).toStdString())
                                               : oneLine(variable.type).section(u'.', -1);
    case Qt::ToolTipRole:
        return plainTip(toQString(variable.type + " " + variable.name).trimmed() + u'\n' +
                        variableValueText(variable).left(1000));
    case CodeRole:
        return index.column() == ValueColumn && !variable.value.empty();
    default:
        return {};
    }
}

QVariant VariableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{"Name", "Value", "Type"}.value(section)
               : QVariant();
}

} // namespace loomglass
