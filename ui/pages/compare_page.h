#pragma once

#include "models/analysis/diff.h"
#include "ui/pages/page.h"
#include "ui/widgets/stack_view.h"
#include "ui/window/features.h"

namespace loomglass {

/// The other file of a comparison, which the menu opens and the page shows.
class ComparedFile : public QObject {
    Q_OBJECT

public:
    static ComparedFile& of(Workspace& workspace);

    /// Null if there is none.
    const SessionPtr& session() const { return session_; }
    void set(SessionPtr session);

signals:
    void changed();
    /// The user wants to choose one.
    void wanted();

private:
    using QObject::QObject;

    SessionPtr session_;
};

QAction* makeCompareAction(const ActionContext& context);

/// How the snapshot on show differs from an earlier moment, or from another file.
class ComparePage : public Page {
public:
    explicit ComparePage(Workspace& workspace);

    struct Row {
        GroupChange group;
        /// The one that `group.key` belongs to.
        SnapshotPtr snapshot;
    };

protected:
    void refresh() override;

private:
    void present(const std::shared_ptr<const Diff>& diff);
    Table* makeTable(const QString& name, TableModel<Row>* model);
    void pick(const Row& row);

    ComparedFile& file_;
    /// Holds the snapshots of the rows, so that they are freed off the GUI thread.
    std::shared_ptr<const Diff> diff_;
    TableModel<Row>* changes_;
    TableModel<Row>* unmoved_;
    ElidedLabel* title_ = new ElidedLabel(TextStyle::Heading);
    QLabel* summary_ = paragraph({}, TextStyle::Body, Tone::Neutral);
    QPushButton* closeFile_;
    QWidget* unmovedPart_;
    /// For a group that the inspector cannot show, since the snapshot on show does not have it.
    StackView* stack_ = new StackView;
    QWidget* stackPart_;
};

} // namespace loomglass
