#include "ui/inspector/source/source_section.h"

#include "models/items/text.h"
#include "ui/inspector/source/source_settings.h"
#include "ui/inspector/source/source_view.h"

#include <QDialog>
#include <QFile>
#include <QMenu>
#include <QProcess>

namespace loomglass {

SourceSection::SourceSection(Workspace& workspace)
    : InspectorSection(workspace, "Source"),
      stops_(StopsModel::of(workspace)),
      view_(new SourceView) {
    const auto configure = [this] {
        connect(openSourceSettings(this), &QDialog::accepted, this, [this] {
            if (const Subject& subject = this->workspace().subject()) {
                search(subject.snapshot->target);
            }
        });
    };
    addControl(open_ = pushButton("Open in editor", [this] { openInEditor(); }, "link"));
    addControl(pushButton("Sources…", configure, "link"));
    body()->addWidget(view_);
    body()->addWidget(note_);
    connect(view_, &SourceView::breakpointToggled, this, &SourceSection::toggleBreakpoint);
    connect(view_, &SourceView::menuOpening, this, &SourceSection::extendMenu);
    connect(&stops_, &StopsModel::changed, this, &SourceSection::showBreakpoints);
    connect(&job_, &Job::failed, this, [this](const QString& reason) { showSource({}, reason); });
}

bool SourceSection::appliesTo(const Subject& subject) const {
    return workspace().session()->port<SourceFilesPort>() != nullptr && subject.thread.stack != 0;
}

void SourceSection::present(const Subject& subject) {
    const Symbols& symbols = subject.snapshot->symbols;
    const Frame& frame =
        symbols.frame(symbols.stack(subject.thread.stack)[shownDepth(workspace())]);
    const Breakpoint before =
        std::exchange(frame_, {std::string(frame.className), std::string(frame.method),
                               std::string(frame.file), frame.line, subject.thread.id});
    if (before.className.empty() || !isInFile(before)) {
        search(subject.snapshot->target);
    } else if (source_) {
        markLine();
    }
}

void SourceSection::search(const TargetInfo& target) {
    showSource({}, "Looking for the source…");
    job_.run(
        [session = workspace().session(), target, frame = frame_,
         roots = sourceRoots()](const Work& work) {
            return session->port<SourceFilesPort>()->find(target, frame.className, frame.file,
                                                          roots, work);
        },
        [this](const auto& source) {
            showSource(*source, frame_.file.empty()
                                    ? "The class does not name its source file."
                                    : oneLine(frame_.file) + " was not found. Add its folder or "
                                                             "source jar under Sources.");
        });
}

void SourceSection::showSource(const std::optional<SourceFile>& source, const QString& absence) {
    source_ = source;
    view_->setVisible(source.has_value());
    open_->setVisible(source.has_value());
    note_->setText(absence);
    if (source) {
        view_->setSource(toQString(source->text));
        markLine();
        showBreakpoints();
    }
}

void SourceSection::markLine() {
    view_->markLine(frame_.line);
    note_->setText(frame_.line > view_->blockCount()
                       ? "This file has no line " + QString::number(frame_.line) +
                             ", so it is another version: " + toQString(source_->path)
                       : toQString(source_->path));
}

bool SourceSection::isInFile(const Breakpoint& breakpoint) const {
    const auto package = [](std::string_view name) { return name.substr(0, name.rfind('.') + 1); };
    return breakpoint.file == frame_.file &&
           package(breakpoint.className) == package(frame_.className);
}

void SourceSection::showBreakpoints() {
    std::map<int, bool> lines;
    for (const Breakpoint& each : stops_.stops().breakpoints) {
        if (each.method.empty() && isInFile(each)) {
            lines[each.line] |= each.sites != 0;
        }
    }
    view_->setBreakpoints(std::move(lines));
}

void SourceSection::add(const Breakpoint& breakpoint) {
    stops_.run([breakpoint](StopsPort& port, const Work& work) {
        return port.addBreakpoint(breakpoint, work);
    });
}

void SourceSection::toggleBreakpoint(int line) {
    for (const Breakpoint& each : stops_.stops().breakpoints) {
        if (each.method.empty() && isInFile(each) && each.line == line) {
            stops_.run([id = each.id](StopsPort& port, const Work& work) {
                return port.removeBreakpoint(id, work);
            });
            return;
        }
    }
    add({frame_.className, "", frame_.file, line});
}

void SourceSection::extendMenu(QMenu* menu, int line) {
    menu->addSeparator();
    menu->setToolTipsVisible(true);
    const QString method = literalCaption(oneLine(frame_.method));
    const auto offer = [&](const QString& title, const Breakpoint& breakpoint) {
        QAction* action = menu->addAction(title, this, [this, breakpoint] { add(breakpoint); });
        action->setEnabled(stops_.refusal().isEmpty());
        action->setToolTip(plainTip(stops_.refusal()));
    };
    for (const ThreadId thread : {ThreadId{0}, frame_.thread}) {
        const QString who = thread == 0 ? "Stop any thread " : "Stop this thread ";
        offer(who + "at line " + QString::number(line),
              {frame_.className, "", frame_.file, line, thread});
        offer(who + "on entering " + method, {frame_.className, frame_.method, "", 0, thread});
    }
}

void SourceSection::openInEditor() {
    QString path = QFile::decodeName(source_->path.c_str());
    if (source_->inArchive) {
        path = (unpacked_ ? *unpacked_ : unpacked_.emplace()).filePath(toQString(frame_.file));
        QFile copy(path);
        if (!copy.open(QFile::WriteOnly) ||
            copy.write(source_->text.data(), std::ssize(source_->text)) < 0) {
            workspace().announce("Cannot unpack the source: " + copy.errorString(), Tone::Warning);
            return;
        }
    }
    const QStringList command = editorCommand(path, frame_.line);
    if (!QProcess::startDetached(command.front(), command.mid(1))) {
        workspace().announce("Cannot run " + command.front() + ". Choose an editor under Sources.",
                             Tone::Warning);
    }
}

} // namespace loomglass
