#pragma once

#include "models/items/flame.h"
#include "ui/charts/flame_graph.h"
#include "ui/pages/page.h"

#include <QComboBox>
#include <QLineEdit>

namespace loomglass {

/// The merged stacks of the threads on show.
class FlamePage : public Page {
public:
    explicit FlamePage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QPushButton* toggle(const QString& text, const QString& explanation, bool on);
    QWidget* makeBar();
    void present(std::shared_ptr<const Flame> flame);
    QString caption() const;
    void search();
    void markSelection();
    void selectCurrent();
    void showCurrentThreads();

    std::shared_ptr<const Flame> flame_;
    Job searchJob_;
    Job pickJob_;

    QComboBox* weight_ = new QComboBox;
    QPushButton* bottomUp_ = toggle("Bottom-up", "Start from the innermost frames.", false);
    QPushButton* foldJdk_ =
        toggle("Fold JDK", "Of each run of JDK frames, show only the one that was called.", true);
    QPushButton* foldRecursion_ =
        toggle("Fold recursion", "Show one round of frames that repeat.", true);
    QLineEdit* search_ = new QLineEdit;
    QLabel* matched_ = plainLabel({}, TextStyle::Strong);
    ElidedLabel* caption_ = new ElidedLabel(TextStyle::Small, Tone::Neutral);
    ElidedLabel* detail_ = new ElidedLabel;
    FlameGraph* graph_ = new FlameGraph;
};

} // namespace loomglass
