#include "models/items/stops_model.h"

#include "models/items/text.h"

namespace loomglass {

StopsModel& StopsModel::of(Workspace& workspace) {
    auto* model = workspace.findChild<StopsModel*>();
    return model != nullptr ? *model : *new StopsModel(workspace);
}

StopsModel::StopsModel(Workspace& workspace) : QObject(&workspace), workspace_(workspace) {
    // A breakpoint is hit whether or not the window asks for snapshots.
    timer_.setInterval(std::chrono::milliseconds(200));
    connect(&timer_, &QTimer::timeout, this, &StopsModel::poll);
    connect(&workspace, &Workspace::viewChanged, this, &StopsModel::poll);
    connect(&workspace, &Workspace::sessionChanged, this, [this] {
        if (!workspace_.connected()) {
            pollJob_.cancel();
            take({});
        }
    });
}

QString StopsModel::refusal() const {
    const SnapshotPtr snapshot = workspace_.snapshot();
    if (!workspace_.connected() || !snapshot || !workspace_.session()->port<StopsPort>()) {
        return "Only the threads of a running JVM can be stopped.";
    }
    return snapshot->target.fullMode
               ? toQString(stops_.refusal)
               : "Stopping and changing need a JVM that was launched in full mode.";
}

void StopsModel::poll() {
    if (refusal().isEmpty() && !pollJob_.busy() && commandsRunning_ == 0) {
        pollJob_.run([session = workspace_.session()](
                         const Work& work) { return session->port<StopsPort>()->state(work); },
                     [this](const auto& stops) { take(*stops); });
    }
}

void StopsModel::run(std::function<Stops(StopsPort&, const Work&)> command) {
    if (!refusal().isEmpty()) {
        workspace_.announce(refusal(), Tone::Warning);
        return;
    }
    pollJob_.cancel();
    ++commandsRunning_;
    // Each command has its own job, so that a second does not cancel the first.
    auto* job = new Job(this);
    connect(job, &Job::failed, this,
            [this](const QString& reason) { workspace_.announce(reason, Tone::Warning); });
    connect(job, &Job::finished, this, [this, job] {
        --commandsRunning_;
        job->deleteLater();
    });
    job->run([session = workspace_.session(), command = std::move(command)](
                 const Work& work) { return command(*session->port<StopsPort>(), work); },
             [this](const auto& stops) { *stops == stops_ ? emit changed() : take(*stops); });
}

void StopsModel::take(const Stops& stops) {
    if (stops == stops_) {
        return;
    }
    const Stops before = std::exchange(stops_, stops);
    stops.held.empty() && stops.breakpoints.empty() ? timer_.stop() : timer_.start();
    emit changed();
    if (stops.held == before.held || !workspace_.connected()) {
        return;
    }
    // Go to a thread that has just stopped, unless the user is busy with another that is.
    const ThreadId selected = workspace_.selection().thread;
    for (const HeldThread& hold : stops.held) {
        const bool fresh = !hold.stepping && std::ranges::count(before.held, hold) == 0;
        if (fresh && hold.reason != "suspended" &&
            (hold.thread == selected || stops.stopOf(selected) == nullptr)) {
            workspace_.select({.thread = hold.thread, .frame = 0});
            break;
        }
    }
    censusJob_.run([session = workspace_.session()](
                       const Work& work) { return session->port<CensusPort>()->refresh(work); },
                   [this](const auto&) { workspace_.showNewest(); });
}

std::uint32_t shownDepth(const Workspace& workspace) {
    const Subject& subject = workspace.subject();
    const Symbols& symbols = subject.snapshot->symbols;
    const Stack stack = symbols.stack(subject.thread.stack);
    if (const auto selected = workspace.selection().frame; selected && *selected < stack.size()) {
        return *selected;
    }
    const Frame* title = symbols.titleFrame(subject.thread.stack);
    return std::ranges::find_if(stack, [&](FrameId id) { return symbols.frame(id) == *title; }) -
           stack.begin();
}

} // namespace loomglass
