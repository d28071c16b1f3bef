#include "ui/inspector/inspector.h"

#include "models/items/text.h"
#include "ui/inspector/section.h"
#include "ui/widgets/banner.h"

#include <QFormLayout>
#include <QStackedLayout>

namespace loomglass {

Inspector::Inspector(Workspace& workspace, const std::vector<Maker<InspectorSection>>& sections)
    : workspace_(workspace),
      layers_(new QStackedLayout(this)),
      gone_(new Banner),
      facts_(new QFormLayout),
      link_(pushButton({}, [this] { workspace_.selectThread(linked_); }, "link")) {
    setAccessibleName("Inspector");
    setMinimumWidth(280);
    title_->setAccessibleName("Selection");
    facts_->setHorizontalSpacing(space::l);
    facts_->setVerticalSpacing(space::xs);
    auto* head = vbox({title_, subtitle_, state_}, space::xs, space::l);
    head->addSpacing(space::xs);
    head->addLayout(facts_);
    head->addWidget(link_, 0, Qt::AlignLeft);

    auto* column = vbox({gone_, framed(head)}, 0);
    QWidget* content = framed(column);
    for (const auto& makeSection : sections) {
        column->addWidget(makeSection(workspace));
    }
    column->addStretch(1);
    layers_->addWidget(placeholder_);
    layers_->addWidget(scrolling(content));
    connect(&workspace, &Workspace::subjectChanged, this, &Inspector::present);
    connect(&workspace, &Workspace::badgesChanged, this, &Inspector::present);
    present();
}

void Inspector::present() {
    const Subject& subject = workspace_.subject();
    layers_->setCurrentIndex(subject ? 1 : 0);
    if (!subject) {
        workspace_.selection().empty()
            ? placeholder_->showNotice(Icon::Threads, "Nothing selected",
                                       "Pick a group or a thread to see its stack.")
            : placeholder_->showNotice(Icon::Search, "Not in this snapshot",
                                       "The selection has ended, or is not listed.");
        return;
    }
    const Snapshot& snapshot = *subject.snapshot;
    const Thread& thread = subject.thread;
    const QString absence = subject.isGroup ? "No thread on show is in this group."
                                            : "This thread is not in the snapshot on show.";
    gone_->say(subject.gone ? absence + " This is how it was at " + clockText(snapshot.time) + u'.'
                            : QString());
    title_->setText(subject.isGroup ? stackTitle(snapshot.symbols, thread.stack)
                                    : threadTitle(snapshot, thread));
    subtitle_->setText(subject.isGroup ? countText(subject.count, "thread") + " with this stack"
                                       : dotted({toQString(nameOf(thread.kind)) + " thread",
                                                 u'#' + QString::number(thread.id)}));
    setPlainTip(title_, title_->text());
    setPlainTip(subtitle_, subject.isGroup ? QString() : meaningOf(thread.kind));
    state_->setState(thread.state, subject.isGroup ? workspace_.badgesOf(groupKeyOf(thread))
                                                   : workspace_.badgesOf(thread));
    presentFacts(subject);
}

void Inspector::presentFacts(const Subject& subject) {
    static const std::vector<ThreadColumn> columns = standardThreadColumns();
    const Snapshot& snapshot = *subject.snapshot;
    const Thread& thread = subject.thread;
    for (const int index : {UnchangedColumn, FirstSeenColumn, ContainerColumn}) {
        QString value = columns[index].text(snapshot, thread);
        if (subject.isGroup && index != UnchangedColumn) {
            value.clear();
        } else if (index == FirstSeenColumn && !value.isEmpty()) {
            value += " ago";
        } else if (subject.isGroup && subject.count > 1 && !value.isEmpty()) {
            value.prepend("up to ");
        }
        setFact(columns[index].title, value, columns[index].explanation);
    }
    const QString partner = QString::number(mountPartner(snapshot, thread));
    if (subject.isGroup) {
        setLink(subject.count > 1 ? "Inspect one of them" : "Inspect the thread", thread.id);
    } else {
        setLink((thread.kind == ThreadKind::Carrier ? "Carries thread #" : "On carrier #") +
                    partner,
                mountPartner(snapshot, thread));
    }
}

void Inspector::setFact(const QString& name, const QString& value, const QString& explanation) {
    ElidedLabel*& label = factLabels_[name];
    if (!label) {
        label = new ElidedLabel;
        label->setAccessibleName(name);
        QLabel* caption = plainLabel(name, TextStyle::Body, Tone::Neutral);
        setPlainTip(caption, explanation);
        facts_->addRow(caption, label);
    }
    label->setText(withoutPackage(value));
    setPlainTip(label, value);
    facts_->setRowVisible(label, !value.isEmpty());
}

void Inspector::setLink(const QString& text, ThreadId thread) {
    linked_ = thread;
    link_->setText(text);
    link_->setVisible(thread != 0);
}

} // namespace loomglass
