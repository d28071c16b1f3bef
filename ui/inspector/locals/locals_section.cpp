#include "ui/inspector/locals/locals_section.h"

#include "ui/inspector/locals/group_column.h"
#include "ui/widgets/object_tree.h"

#include <QInputDialog>
#include <QMenu>

namespace loomglass {

LocalsSection::LocalsSection(Workspace& workspace)
    : InspectorSection(workspace, "Locals"),
      stops_(StopsModel::of(workspace)),
      locals_(new ObjectTree(workspace, "Locals of the frame")),
      context_(new ObjectTree(workspace, "Values of the thread")),
      column_(new GroupColumn(workspace)) {
    const auto toggle = [this] {
        stops_.run([thread = shown_.thread, held = stops_.stops().stopOf(shown_.thread) !=
                                                   nullptr](StopsPort& port, const Work& work) {
            return held ? port.resume(thread, work) : port.suspend(thread, work);
        });
    };
    const auto stepOut = [this] {
        stops_.run([shown = shown_](StopsPort& port, const Work& work) {
            return port.stepOut(shown.thread, shown.place, work);
        });
    };
    addControl(suspend_ = pushButton("Suspend", toggle, "link"));
    addControl(stepOut_ = pushButton("Step out", stepOut, "link"));
    addControl(pushButton("Read again", [this] { read(); }, "link"));
    for (QWidget* part : std::initializer_list<QWidget*>{frame_, locals_, note_, column_,
                                                         contextTitle_, context_}) {
        body()->addWidget(part);
    }

    connect(locals_, &Table::menuOpening, this, &LocalsSection::extendMenu);
    connect(&job_, &Job::failed, this, &LocalsSection::showOnly);
    connect(&stops_, &StopsModel::changed, this, [this] {
        const bool wasStopped = suspend_->text() != "Suspend";
        updateControls();
        if (isVisible() && (wasStopped || stops_.stops().stopOf(shown_.thread) != nullptr)) {
            read();
        }
    });
}

bool LocalsSection::appliesTo(const Subject& subject) const {
    return workspace().session()->port<LocalsPort>() != nullptr && subject.thread.stack != 0;
}

QString LocalsSection::obstacle(const Subject& subject) const {
    if (!workspace().connected()) {
        return "Locals are read from the JVM, which has gone.";
    }
    if (workspace().pastTime()) {
        return "Locals are not kept for the past. Go back to now to read them.";
    }
    return subject.gone && !subject.isGroup ? "The thread is not in the snapshot on show." : "";
}

void LocalsSection::present(const Subject& subject) {
    const Snapshot& snapshot = *subject.snapshot;
    const Thread& thread = subject.thread;
    const std::uint32_t depth = shownDepth(workspace());
    const Frame& frame = snapshot.symbols.frame(snapshot.symbols.stack(thread.stack)[depth]);
    // Reading a running thread pauses it, so that is not repeated at every refresh.
    const bool runs = thread.state == ThreadState::Running;
    const Shown wanted{thread.id, FramePlace::in(snapshot, thread, depth), runs ? 0 : frame.line,
                       runs ? 0 : thread.since};
    const Shown before = std::exchange(shown_, wanted);
    frame_->setText(dotted({shortName(frame), subject.isGroup && subject.count > 1
                                                  ? "of " + threadTitle(snapshot, thread)
                                                  : QString()}));
    updateControls();
    if (const QString reason = obstacle(subject); !reason.isEmpty()) {
        job_.cancel();
        shown_ = {};
        showOnly(reason);
    } else if (wanted != before) {
        const auto activation = [](const FramePlace& place) {
            return std::tuple(place.stackSize - place.depth, place.className, place.method);
        };
        if (activation(wanted.place) != activation(before.place) ||
            (wanted.thread != before.thread && !subject.isGroup)) {
            showOnly("Reading…");
        }
        read();
    }
}

void LocalsSection::read() {
    if (shown_.thread == 0) {
        return;
    }
    job_.run(
        [session = workspace().session(), shown = shown_](const Work& work) {
            return session->port<LocalsPort>()->read(shown.thread, shown.place, work);
        },
        [this](const auto& locals) { showLocals(*locals); });
}

void LocalsSection::showLocals(const StackLocals& locals) {
    const FrameLocals& frame = locals.frames.at(0);
    variables_ = frame.variables;
    locals_->setVariables(variables_);
    locals_->setVisible(!variables_.empty());
    context_->setVariables(locals.context);
    context_->setVisible(!locals.context.empty());
    contextTitle_->setVisible(!locals.context.empty());
    QStringList notes{toQString(frame.note), toQString(locals.note)};
    if (frame.line > 0 && frame.line != shown_.line) {
        notes.prepend("As read at line " + QString::number(frame.line) + u'.');
    }
    if (variables_.empty() && frame.note.empty()) {
        notes.prepend("This frame has no locals.");
    }
    note_->setText(notes.join(u' ').simplified());
    note_->setVisible(!note_->text().isEmpty());
}

void LocalsSection::showOnly(const QString& note) {
    showLocals({{{.note = note.toStdString()}}});
}

void LocalsSection::updateControls() {
    const QString refusal = stops_.refusal();
    const bool stopped = stops_.stops().stopOf(shown_.thread) != nullptr;
    suspend_->setText(stopped ? "Resume thread" : "Suspend");
    suspend_->setEnabled(refusal.isEmpty());
    setPlainTip(suspend_, refusal.isEmpty() ? "Stop this thread, or let it go on" : refusal);
    stepOut_->setVisible(stopped);
    setPlainTip(stepOut_, "Run until the frame on show has returned");
}

void LocalsSection::extendMenu(QMenu* menu, const QModelIndex& index) {
    const Variable* variable = locals_->variables().variableAt(index);
    if (variable == nullptr) {
        return;
    }
    menu->addSeparator();
    menu->setToolTipsVisible(true);
    const std::vector<std::string> path = locals_->variables().pathOf(index);
    QAction* count =
        menu->addAction("Count the group by this value", this,
                        [this, path, place = shown_.place] { column_->read(place, path); });
    if (std::ranges::any_of(path, [](const std::string& name) { return name.starts_with('['); })) {
        count->setEnabled(false);
        count->setToolTip("A group can be counted by a local or a field, not by an element.");
    }
    if (variable->slot < 0) {
        return;
    }
    QAction* set =
        menu->addAction("Set value…", this, [this, chosen = *variable] { askForValue(chosen); });
    if (stops_.stops().stopOf(shown_.thread) == nullptr) {
        set->setEnabled(false);
        set->setToolTip(plainTip(stops_.refusal().isEmpty()
                                     ? "Stop the thread first, with a breakpoint or Suspend."
                                     : stops_.refusal()));
    }
}

void LocalsSection::askForValue(const Variable& variable) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Set " + oneLine(variable.name));
    dialog->setLabelText("A Java literal, or the name of another local:");
    dialog->setTextValue(toQString(variable.value));
    const auto assign = [this, shown = shown_, others = variables_,
                         slot = variable.slot](const QString& entered) {
        std::string text = entered.trimmed().toStdString();
        ObjectHandle object = 0;
        if (const auto other = std::ranges::find(others, text, &Variable::name);
            other != others.end()) {
            text = other->value;
            object = other->object;
        }
        stops_.run([=](StopsPort& port, const Work& work) {
            return port.assign(shown.thread, shown.place, slot, text, object, work);
        });
    };
    connect(dialog, &QInputDialog::textValueSelected, this, assign);
    dialog->open();
}

} // namespace loomglass
