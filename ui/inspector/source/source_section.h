#pragma once

#include "models/items/stops_model.h"
#include "models/ports/source_files.h"
#include "ui/inspector/section.h"

#include <QTemporaryDir>

class QMenu;

namespace loomglass {

class SourceView;

/// The source of the selected frame, in whose margin breakpoints are set.
class SourceSection : public InspectorSection {
public:
    explicit SourceSection(Workspace& workspace);

protected:
    bool appliesTo(const Subject& subject) const override;
    void present(const Subject& subject) override;

private:
    void search(const TargetInfo& target);
    void showSource(const std::optional<SourceFile>& source, const QString& absence);
    void markLine();
    bool isInFile(const Breakpoint& breakpoint) const;
    void showBreakpoints();
    void add(const Breakpoint& breakpoint);
    void toggleBreakpoint(int line);
    void extendMenu(QMenu* menu, int line);
    void openInEditor();

    StopsModel& stops_;
    SourceView* view_;
    QLabel* note_ = paragraph({}, TextStyle::Small, Tone::Neutral);
    QPushButton* open_;
    /// The frame on show, in the form that a breakpoint on it would have.
    Breakpoint frame_;
    std::optional<SourceFile> source_;
    /// Holds what is taken out of archives for an editor.
    std::optional<QTemporaryDir> unpacked_;
    Job job_;
};

} // namespace loomglass
