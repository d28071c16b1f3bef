#include "ui/inspector/section.h"

#include <QSettings>
#include <QToolButton>

namespace loomglass {

InspectorSection::InspectorSection(Workspace& workspace, const QString& title)
    : workspace_(workspace) {
    auto* fold = new QToolButton;
    fold->setText(title);
    fold->setFont(theme().font(TextStyle::Strong));
    fold->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    fold->setFocusPolicy(Qt::TabFocus);
    heading_ = hbox({fold, nullptr});
    heading_->setContentsMargins(space::s, space::xs, space::l, space::xs);
    body_->setContentsMargins(space::l, 0, space::l, space::m);
    QWidget* content = framed(body_);
    setLayout(vbox({rule(), framed(heading_), content}, 0));
    setAccessibleName(title);
    hide();

    const QString key = "folded/" + title;
    const auto setFolded = [fold, content](bool folded) {
        content->setHidden(folded);
        fold->setIcon(iconOf(folded ? Icon::Closed : Icon::Opened));
    };
    setFolded(QSettings().value(key).toBool());
    connect(fold, &QToolButton::clicked, this, [=, this] {
        setFolded(!content->isHidden());
        QSettings().setValue(key, content->isHidden());
        follow();
    });
    connect(&workspace, &Workspace::subjectChanged, this, &InspectorSection::follow);
    connect(&workspace, &Workspace::selectionChanged, this, [this] {
        // A new thread or group is followed once it has been looked up.
        if (workspace_.subjectIsCurrent() && frame_ != workspace_.selection().frame) {
            follow();
        }
    });
}

bool InspectorSection::appliesTo(const Subject& /*subject*/) const {
    return true;
}

void InspectorSection::addControl(QWidget* control) {
    heading_->addWidget(control);
}

void InspectorSection::showEvent(QShowEvent* /*event*/) {
    follow();
}

void InspectorSection::follow() {
    const Subject& subject = workspace_.subject();
    frame_ = workspace_.selection().frame;
    const bool applies = subject && appliesTo(subject);
    if (applies == isHidden()) {
        setVisible(applies);
    } else if (body_->parentWidget()->isVisible()) {
        present(subject);
    }
}

} // namespace loomglass
