#pragma once

#include "models/items/diagnostician.h"
#include "ui/widgets/click_area.h"

namespace loomglass {

/// A card with a stripe and an icon in one tone, a title and a sentence.
class VerdictCard : public QFrame {
public:
    VerdictCard();

    void setVerdict(Icon icon, Tone tone, const QString& title, const QString& summary);

protected:
    /// Makes the title and the sentence a button.
    explicit VerdictCard(const std::function<void()>& onClick);

    void paintEvent(QPaintEvent* event) override;

    QLabel* aside() const { return aside_; }

private:
    QLabel* title_ = plainLabel({}, TextStyle::Heading);
    QLabel* aside_ = plainLabel({}, TextStyle::Small, Tone::Neutral);
    QLabel* summary_ = paragraph();
    ClickArea* head_;
    Icon icon_ = Icon::Info;
    Tone tone_ = Tone::Neutral;
};

/// The finding at one position of the current diagnosis. It opens while it has the focus.
class FindingCard : public VerdictCard {
public:
    FindingCard(Workspace& workspace, std::size_t position);

    void present();

private:
    const Finding& finding() const { return diagnostician_.diagnosis()->findings.at(position_); }

    Diagnostician& diagnostician_;
    std::size_t position_;
    QVBoxLayout* evidence_ = vbox({}, 0);
    QLabel* advice_ = paragraph();
    QPushButton* threads_;
    QPushButton* graph_;
    QWidget* details_;
};

} // namespace loomglass
