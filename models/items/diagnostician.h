#pragma once

#include "models/findings/diagnosis.h"
#include "models/items/workspace.h"

namespace loomglass {

Tone toneOf(Severity severity);
/// Names the same finding in later snapshots, for as long as it has the same cause.
QString identityOf(const Diagnosis& diagnosis, const Finding& finding);
/// Its threads wait for objects or carriers, so there is a graph to draw.
bool hasWaitEdges(const Snapshot& snapshot, const Finding& finding);
/// The summary, the evidence with its stacks, and the advice.
QString findingText(const Diagnosis& diagnosis, const Finding& finding);

/// Diagnoses each snapshot that a workspace shows, whatever its filter, and supplies its badges.
class Diagnostician : public QObject {
    Q_OBJECT

public:
    /// There is one for each workspace, made on first use.
    static Diagnostician& of(Workspace& workspace);

    /// Null at first. It trails the view by one job.
    const std::shared_ptr<const Diagnosis>& diagnosis() const { return diagnosis_; }

    /// The finding that the user picked if it is still there, else the most severe, else null.
    const Finding* focused() const;
    void focus(const Diagnosis& diagnosis, const Finding& finding);

    /// Selects the first thread, at the frame that matters most.
    void inspect(const Evidence& evidence);
    /// Selects one thread, and lists several on the Threads page.
    void showThreads(const QString& label, std::vector<ThreadId> threads);

signals:
    /// The diagnosis or the focus.
    void changed();
    void focusMoved();

private:
    explicit Diagnostician(Workspace& workspace);

    void update();

    Workspace& workspace_;
    Job job_;
    SnapshotPtr asked_;
    std::shared_ptr<const Diagnosis> diagnosis_;
    QString focus_;
};

} // namespace loomglass
