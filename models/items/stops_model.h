#pragma once

#include "models/items/workspace.h"
#include "models/ports/stops.h"

#include <QTimer>

namespace loomglass {

/// The held threads and the breakpoints of a workspace's JVM, kept up to date.
class StopsModel : public QObject {
    Q_OBJECT

public:
    /// Made on first use; it goes with the workspace.
    static StopsModel& of(Workspace& workspace);

    const Stops& stops() const { return stops_; }
    /// Why nothing can be stopped; empty if threads can.
    QString refusal() const;

    /// Runs a command off the GUI thread. A refusal is announced.
    void run(std::function<Stops(StopsPort&, const Work&)> command);

signals:
    /// The state has changed, or a command has been carried out.
    void changed();

private:
    explicit StopsModel(Workspace& workspace);

    void poll();
    void take(const Stops& stops);

    Workspace& workspace_;
    Stops stops_;
    int commandsRunning_ = 0;
    Job pollJob_;
    Job censusJob_;
    QTimer timer_;
};

/// The frame whose locals and source are on show: the selected one, else the stack's title frame.
std::uint32_t shownDepth(const Workspace& workspace);

} // namespace loomglass
