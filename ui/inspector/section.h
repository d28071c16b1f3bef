#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/basics.h"

namespace loomglass {

/// A part of the inspector, under a heading by which the user can fold it.
class InspectorSection : public QWidget {
public:
    InspectorSection(Workspace& workspace, const QString& title);

protected:
    /// Whether there is anything to say about `subject`. The section is hidden if not.
    virtual bool appliesTo(const Subject& subject) const;
    /// Called while the section is on show, whenever the subject or the selected frame changes,
    /// which includes every refresh.
    virtual void present(const Subject& subject) = 0;

    Workspace& workspace() const { return workspace_; }
    QVBoxLayout* body() const { return body_; }
    /// Puts a small control at the right of the heading.
    void addControl(QWidget* control);

    void showEvent(QShowEvent* event) override;

private:
    void follow();

    Workspace& workspace_;
    QVBoxLayout* body_ = vbox({});
    QHBoxLayout* heading_;
    std::optional<std::uint32_t> frame_;
};

} // namespace loomglass
