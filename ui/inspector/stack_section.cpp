#include "ui/inspector/stack_section.h"

#include "models/ports/locals.h"
#include "ui/widgets/stack_view.h"

namespace loomglass {
namespace {

QString stackNote(const Subject& subject) {
    const Thread& thread = subject.thread;
    const Stack stack = subject.snapshot->symbols.stack(thread.stack);
    if (thread.stackUnread) {
        return "The thread would not hold still, so its stack was not read.";
    }
    if (thread.stackCut) {
        return "Cut at " + countText(std::ssize(stack), "frame") + ": the outermost are missing.";
    }
    if (stack.empty()) {
        return thread.state == ThreadState::New ? "It has not run yet." : "It has no Java frames.";
    }
    return {};
}

} // namespace

StackSection::StackSection(Workspace& workspace)
    : InspectorSection(workspace, "Stack"), stack_(new StackView) {
    body()->addWidget(stack_);
    body()->addWidget(note_);
    const auto copy = [&workspace] {
        const Subject& subject = workspace.subject();
        copyToClipboard(stackText(subject.snapshot->symbols, subject.thread.stack));
    };
    addControl(pushButton("Copy", copy, "link"));
    connect(stack_, &StackView::frameSelected, &workspace, &Workspace::selectFrame);
    connect(stack_, &StackView::filterRequested, &workspace, &Workspace::addFilterTerm);
}

void StackSection::present(const Subject& subject) {
    // A long stack must not push the locals of its frames out of sight.
    if (workspace().session()->port<LocalsPort>() != nullptr) {
        stack_->fitRows(window()->height() / (3 * space::row));
    }
    stack_->setStack(subject.snapshot->symbols, subject.thread.stack);
    stack_->selectFrame(workspace().selection().frame);
    note_->setText(stackNote(subject));
    note_->setVisible(!note_->text().isEmpty());
}

} // namespace loomglass
