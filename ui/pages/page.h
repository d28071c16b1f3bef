#pragma once

#include "models/items/workspace.h"
#include "ui/widgets/placeholder.h"

class QStackedLayout;

namespace loomglass {

/// One entry of the sidebar. It shows its content or a notice, and does no work while hidden.
class Page : public QWidget {
public:
    explicit Page(Workspace& workspace);

    /// Else each layout around it would have all of its text wrapped again, at several widths.
    bool hasHeightForWidth() const override { return false; }

protected:
    /// Brings the page up to date, as a rule with `job().run`. It is called when the view or the
    /// time range has changed, but only while the page is visible, there is a view and `job` is
    /// idle, so that quick refreshes cannot starve slow work.
    virtual void refresh() = 0;
    /// Asks for `refresh`, as when one of the page's own controls has changed.
    void invalidate();

    Workspace& workspace() const { return workspace_; }
    /// If it throws, the page shows the message.
    Job& job() { return job_; }

    /// Call once. The page shows that it is loading until `showContent`.
    void setContent(QWidget* content);
    /// Controls that stay above the content and the notices alike.
    void addBar(QWidget* bar);

    void showContent();
    void showEmpty(Icon icon, const QString& title, const QString& detail, Offer offer = {});
    /// Offers to clear the filter.
    void showNoMatch();
    void showUnavailable(const QString& title, const QString& reason);
    /// With a job, it shows that job's progress and offers to cancel it.
    void showLoading(const QString& title, Job* job = nullptr);

    void showEvent(QShowEvent* event) override;

private:
    void refreshIfDue();

    Workspace& workspace_;
    Job job_;
    bool stale_ = true;
    QVBoxLayout* column_ = vbox({}, 0);
    QStackedLayout* layers_;
    Placeholder* placeholder_ = new Placeholder;
};

} // namespace loomglass
