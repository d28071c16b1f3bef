#include "ui/pages/page.h"

#include "models/items/text.h"

#include <QStackedLayout>

namespace loomglass {

Page::Page(Workspace& workspace) : workspace_(workspace), layers_(new QStackedLayout) {
    setLayout(column_);
    column_->addLayout(layers_, 1);
    layers_->addWidget(placeholder_);
    showLoading("Reading threads…");

    connect(&workspace, &Workspace::viewChanged, this, &Page::invalidate);
    const auto explainEnd = [this] {
        const std::string reason = workspace_.session()->endReason();
        if (!reason.empty() && !workspace_.session()->latest()) {
            showUnavailable("No threads were read", toQString(reason));
        }
    };
    explainEnd();
    connect(&workspace, &Workspace::sessionChanged, this, explainEnd);
    connect(&job_, &Job::finished, this, &Page::refreshIfDue);
    connect(&job_, &Job::failed, this,
            [this](const QString& why) { showUnavailable("This page cannot be shown", why); });
}

void Page::invalidate() {
    stale_ = true;
    refreshIfDue();
}

void Page::refreshIfDue() {
    if (stale_ && isVisible() && workspace_.view() && !job_.busy()) {
        stale_ = false;
        refresh();
    }
}

void Page::showEvent(QShowEvent* /*event*/) {
    refreshIfDue();
}

void Page::setContent(QWidget* content) {
    layers_->addWidget(content);
    setFocusProxy(content);
}

void Page::addBar(QWidget* bar) {
    column_->insertWidget(column_->count() - 1, bar);
}

void Page::showContent() {
    layers_->setCurrentIndex(1);
}

void Page::showEmpty(Icon icon, const QString& title, const QString& detail, Offer offer) {
    placeholder_->showNotice(icon, title, detail, std::move(offer));
    layers_->setCurrentWidget(placeholder_);
}

void Page::showNoMatch() {
    showEmpty(Icon::Search, "No thread matches", "A thread must fit every word of the filter.",
              {"Show all threads", [this] {
                   workspace_.setFilterText({});
                   workspace_.clearThreadSet();
               }});
}

void Page::showUnavailable(const QString& title, const QString& reason) {
    showEmpty(Icon::Info, title, reason);
}

void Page::showLoading(const QString& title, Job* job) {
    placeholder_->showProgress(title, job);
    layers_->setCurrentWidget(placeholder_);
}

} // namespace loomglass
