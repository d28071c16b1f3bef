#pragma once

#include "models/items/table_model.h"
#include "ui/widgets/table.h"

#include <set>

namespace loomglass {

/// A frame, or the heading of a run of JDK frames.
struct StackRow {
    std::uint32_t depth = 0;
    /// The length of the run; 0 for a frame.
    std::uint32_t run = 0;
    bool open = false;
    bool jdk = false;
    QString name;
    QString place;
    /// As in a stack trace.
    QString text;
};

/// A stack, innermost frame first, in which runs of JDK frames fold. It is as tall as its rows.
class StackView : public Table {
    Q_OBJECT

public:
    StackView();

    /// The same stack again leaves the folds and the selection as they are.
    void setStack(const Symbols& symbols, StackId stack);
    /// Unfolds it if need be. Emits nothing.
    void selectFrame(std::optional<std::uint32_t> depth);
    void setFolding(bool folding);

signals:
    void frameSelected(std::uint32_t depth);
    /// From the context menu, which has that item only if this is connected: a term of a filter.
    void filterRequested(const QString& term);

protected:
    QString rowText(const QModelIndex& index) const override;

private:
    explicit StackView(TableModel<StackRow>* model);

    void layOutRows();
    void toggle(const QModelIndex& index);
    void extendMenu(QMenu* menu, const QModelIndex& index);

    TableModel<StackRow>* model_;
    std::optional<StackId> stack_;
    std::vector<StackRow> frames_;
    /// The first depth of each open run.
    std::set<std::uint32_t> opened_;
    std::optional<std::uint32_t> selected_;
    bool folding_ = true;
};

} // namespace loomglass
