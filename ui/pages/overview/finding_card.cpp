#include "ui/pages/overview/finding_card.h"

#include "models/items/text.h"
#include "models/items/thread_scope.h"

#include <QPainter>

namespace loomglass {
namespace {

constexpr int verdictIconSize = 20;
constexpr int verdictIndent = space::l + verdictIconSize;

class EvidenceRow : public ClickArea {
public:
    explicit EvidenceRow(std::function<void()> onClick)
        : EvidenceRow(new StateChip, paragraph(), std::move(onClick)) {}

    void present(const Snapshot& snapshot, const Evidence& evidence) {
        state_->setState(snapshot.threads[evidence.threads.front()].state);
        state_->setFixedWidth(3 * space::xl + space::s);
        text_->setText(toQString(evidence.text));
        setAccessibleName(text_->text());
    }

private:
    EvidenceRow(StateChip* state, QLabel* text, std::function<void()> onClick)
        : ClickArea(hbox({state, text}), std::move(onClick)), state_(state), text_(text) {
        layout()->setContentsMargins(space::s, space::xs, space::s, space::xs);
        layout()->setAlignment(state, Qt::AlignTop);
        setPlainTip(this, "Shows the stack in the inspector");
    }

    StateChip* state_;
    QLabel* text_;
};

QWidget* insetInCard(QLayout* layout) {
    layout->setContentsMargins(space::s, space::xs, space::s, 0);
    return framed(layout);
}

} // namespace

VerdictCard::VerdictCard() : VerdictCard(nullptr) {}

VerdictCard::VerdictCard(const std::function<void()>& onClick) {
    setLook(this, "card");
    head_ = new ClickArea(
        vbox({framed(hbox({title_, nullptr, aside_})), summary_}, space::xs, space::s), onClick);
    head_->setClickable(onClick != nullptr);
    setLayout(vbox({head_}, 0));
    layout()->setContentsMargins(verdictIndent, space::s, space::s, space::s);
}

void VerdictCard::setVerdict(Icon icon, Tone tone, const QString& title, const QString& summary) {
    icon_ = icon;
    tone_ = tone;
    title_->setText(title);
    summary_->setText(summary);
    head_->setAccessibleName(title);
    head_->setAccessibleDescription(summary);
    update();
}

void VerdictCard::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    const QColor color = theme().color(tone_);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintIcon(painter, QRectF(space::l - 1, space::l + 1, verdictIconSize, verdictIconSize), icon_,
              color);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.setClipRect(0, 0, space::xs, height());
    painter.drawRoundedRect(rect(), space::s, space::s);
}

FindingCard::FindingCard(Workspace& workspace, std::size_t position)
    : VerdictCard([this] {
          diagnostician_.focus(*diagnostician_.diagnosis(), finding());
          diagnostician_.inspect(finding().evidence.front());
      }),
      diagnostician_(Diagnostician::of(workspace)),
      position_(position),
      threads_(pushButton({},
                          [this, &workspace] {
                              diagnostician_.inspect(finding().evidence.front());
                              workspace.showThreads(
                                  toQString(finding().title),
                                  ThreadScope::idsOf(*diagnostician_.diagnosis()->snapshot,
                                                     finding().threads()));
                          })),
      graph_(pushButton("Show the wait graph", [this, &workspace] {
          diagnostician_.focus(*diagnostician_.diagnosis(), finding());
          workspace.showPage("Locks");
      })) {
    QPushButton* copy = pushButton(
        "Copy", [this] { copyToClipboard(findingText(*diagnostician_.diagnosis(), finding())); });
    details_ = framed(vbox({framed(evidence_),
                            insetInCard(vbox({sectionHeader("What to do"), advice_}, space::xs)),
                            insetInCard(hbox({threads_, graph_, copy, nullptr}))}));
    details_->layout()->setContentsMargins(0, 0, 0, space::s);
    layout()->addWidget(details_);
}

void FindingCard::present() {
    const Finding& shown = finding();
    const Snapshot& snapshot = *diagnostician_.diagnosis()->snapshot;
    setVerdict(shown.severity == Severity::Info ? Icon::Info : Icon::Warning,
               toneOf(shown.severity), toQString(shown.title), toQString(shown.summary));
    aside()->setText(dotted({toQString(nameOf(shown.severity)), toQString(shown.kind)}));
    const bool open = diagnostician_.focused() == &shown;
    details_->setVisible(open);
    if (!open) {
        return;
    }
    advice_->setText(toQString(shown.advice));
    threads_->setText("Show " + countText(std::ssize(shown.threads()), "thread"));
    graph_->setVisible(hasWaitEdges(snapshot, shown));
    presentEach<EvidenceRow>(
        evidence_, shown.evidence.size(),
        [this](std::size_t i) {
            return new EvidenceRow([this, i] { diagnostician_.inspect(finding().evidence.at(i)); });
        },
        [&](EvidenceRow& row, std::size_t i) { row.present(snapshot, shown.evidence[i]); });
}

} // namespace loomglass
