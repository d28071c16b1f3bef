#include "ui/inspector/mounts_section.h"

#include "models/analysis/wait_frames.h"
#include "models/items/mount_columns.h"
#include "models/store/yields.h"
#include "ui/pages/trace_page.h"

namespace loomglass {
namespace {

QString mountFacts(const Snapshot& snapshot, const Thread& thread) {
    const ThreadTotals* totals = totalsOf(snapshot, thread);
    if (!totals) {
        return {};
    }
    const auto task = taskFrame(snapshot.symbols, thread.stack);
    const QString origin =
        task && !thread.stackCut ? ", in " + shortName(snapshot.symbols.frame(*task)) : "";
    return dotted({countText(totals->mounts, "mount"), durationText(totals->running) + " running",
                   durationText(totals->waiting) + " waiting"}) +
           (totals->started ? "\nStarted at " + clockText(totals->first) + origin
                            : "\nCounted from " + clockText(totals->first));
}

} // namespace

MountsSection::MountsSection(Workspace& workspace)
    : InspectorSection(workspace, "Mounts and trace"),
      trace_(pushButton(
          "Trace",
          [this, &workspace] {
              startTrace(workspace, job_, {.thread = workspace.subject().thread.id});
          },
          "link")),
      watch_(pushButton("Tell me when this frame returns", [this] { watchFrame(); })) {
    workspace.track(job_, "Starting a trace");
    addControl(trace_);
    body()->addWidget(facts_);
    body()->addWidget(watch_, 0, Qt::AlignLeft);
}

bool MountsSection::appliesTo(const Subject& subject) const {
    return !subject.isGroup && (workspace().session()->port<TracePort>() ||
                                totalsOf(*subject.snapshot, subject.thread));
}

void MountsSection::present(const Subject& subject) {
    facts_->setText(mountFacts(*subject.snapshot, subject.thread));
    facts_->setVisible(!facts_->text().isEmpty());
    const QString refusal = traceRefusal(workspace(), subject);
    trace_->setEnabled(refusal.isEmpty());
    setPlainTip(trace_, refusal.isEmpty() ? "Follow this thread's calls and yields for ten seconds."
                                          : refusal);
    const auto depth = workspace().selection().frame;
    const bool hasFrame =
        depth && *depth < subject.snapshot->symbols.stack(subject.thread.stack).size();
    watch_->setEnabled(refusal.isEmpty() && hasFrame);
    setPlainTip(watch_, !refusal.isEmpty() ? refusal
                        : hasFrame         ? "Waits for up to ten minutes."
                                           : "Select a frame of the stack first.");
}

void MountsSection::watchFrame() {
    const Subject& subject = workspace().subject();
    const Symbols& symbols = subject.snapshot->symbols;
    const Stack stack = symbols.stack(subject.thread.stack);
    if (const auto depth = workspace().selection().frame; depth && *depth < stack.size()) {
        startTrace(workspace(), job_,
                   {subject.thread.id, methodName(symbols.frame(stack[*depth])), depth,
                    std::chrono::minutes(10)});
    }
}

} // namespace loomglass
