#include "ui/inspector/waits_section.h"

#include "models/items/text.h"
#include "ui/widgets/click_area.h"

namespace loomglass {
namespace {

class WaitLinkRow : public ClickArea {
public:
    explicit WaitLinkRow(std::function<void()> onClick)
        : WaitLinkRow(plainLabel({}, TextStyle::Body, Tone::Neutral), paragraph(),
                      paragraph({}, TextStyle::Body, Tone::Accent), std::move(onClick)) {}

    void present(const WaitLink& link) {
        const bool leads = !link.threads.empty();
        role_->setText(toQString(link.role));
        (leads ? link_ : text_)->setText(oneLine(link.text));
        link_->setVisible(leads);
        text_->setVisible(!leads);
        setClickable(leads);
        setAccessibleName(role_->text() + u' ' + oneLine(link.text));
    }

private:
    WaitLinkRow(QLabel* role, QLabel* text, QLabel* link, std::function<void()> onClick)
        : ClickArea(hbox({role, text, link}, space::s, space::xs), std::move(onClick)),
          role_(role),
          text_(text),
          link_(link) {
        role->setFixedWidth(role->fontMetrics().horizontalAdvance("Next in line") + space::xs);
        role->setAlignment(Qt::AlignTop);
    }

    QLabel* role_;
    QLabel* text_;
    QLabel* link_;
};

} // namespace

WaitsSection::WaitsSection(Workspace& workspace)
    : InspectorSection(workspace, "Waits"), diagnostician_(Diagnostician::of(workspace)) {
    body()->setSpacing(0);
    connect(&diagnostician_, &Diagnostician::changed, this, [this, &workspace] {
        if (isVisible() && workspace.subject()) {
            present(workspace.subject());
        }
    });
}

bool WaitsSection::appliesTo(const Subject& subject) const {
    const Thread& thread = subject.thread;
    const auto& diagnosis = diagnostician_.diagnosis();
    const auto index = diagnosis ? diagnosis->graph->indexOf(thread.id) : std::nullopt;
    return !subject.gone && thread.kind != ThreadKind::Carrier &&
           (thread.waitsOn != 0 || needsCarrier(thread) || thread.state == ThreadState::Pinned ||
            (index && !diagnosis->graph->heldBy(*index).empty()));
}

void WaitsSection::present(const Subject& subject) {
    if (thread_ != subject.thread.id) {
        thread_ = subject.thread.id;
        links_ = nullptr;
        showLinks();
    }
    if (!diagnostician_.diagnosis()) {
        return;
    }
    job_.run(
        [diagnosis = diagnostician_.diagnosis(), id = thread_](const Work&) {
            const auto index = diagnosis->snapshot->find(id);
            return index ? linksOf(*diagnosis->graph, *index) : std::vector<WaitLink>();
        },
        [this](std::shared_ptr<const std::vector<WaitLink>> links) {
            links_ = std::move(links);
            showLinks();
        });
}

void WaitsSection::showLinks() {
    presentEach<WaitLinkRow>(
        body(), links_ ? links_->size() : 0,
        [this](std::size_t i) {
            return new WaitLinkRow([this, i] {
                const WaitLink link = links_->at(i);
                diagnostician_.showThreads(toQString(link.role), link.threads);
            });
        },
        [this](WaitLinkRow& row, std::size_t i) { row.present((*links_)[i]); });
}

} // namespace loomglass
