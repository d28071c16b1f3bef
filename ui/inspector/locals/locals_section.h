#pragma once

#include "models/items/stops_model.h"
#include "ui/inspector/section.h"

class QMenu;

namespace loomglass {

class GroupColumn;
class ObjectTree;

/// The locals of the selected frame, what the thread carries with it, and the controls to stop it.
class LocalsSection : public InspectorSection {
public:
    explicit LocalsSection(Workspace& workspace);

protected:
    bool appliesTo(const Subject& subject) const override;
    void present(const Subject& subject) override;

private:
    /// What is on show, or on its way.
    struct Shown {
        ThreadId thread = 0;
        FramePlace place;
        std::int32_t line = 0;
        Tick since = 0;

        bool operator==(const Shown&) const = default;
    };

    QString obstacle(const Subject& subject) const;
    void read();
    void showLocals(const StackLocals& locals);
    void showOnly(const QString& note);
    void updateControls();
    void extendMenu(QMenu* menu, const QModelIndex& index);
    void askForValue(const Variable& variable);

    StopsModel& stops_;
    ElidedLabel* frame_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    ObjectTree* locals_;
    QLabel* note_ = paragraph({}, TextStyle::Small, Tone::Neutral);
    QLabel* contextTitle_ =
        sectionHeader("Of the thread", "Its task, park blocker, scoped values and ThreadLocals");
    ObjectTree* context_;
    GroupColumn* column_;
    QPushButton* suspend_;
    QPushButton* stepOut_;
    Shown shown_;
    std::vector<Variable> variables_;
    Job job_;
};

} // namespace loomglass
