#include "ui/start/jvm_list.h"

#include "ui/widgets/table.h"

#include <QHeaderView>

namespace loomglass {
namespace {

QString pidText(const JvmProcess& jvm) {
    return QString::number(jvm.pid);
}

std::vector<TableColumn<JvmProcess>> jvmColumns() {
    using J = const JvmProcess&;
    std::vector<TableColumn<JvmProcess>> columns{
        {"Program", [](J jvm) { return oneLine(jvm.name); }},
        {"Pid", pidText, [](J jvm) { return static_cast<double>(jvm.pid); }},
        {"JDK", [](J jvm) { return oneLine(jvm.javaVersion); }},
        {"User", [](J jvm) { return oneLine(jvm.user); }},
        {"Status", [](J jvm) { return jvm.refusal.empty() ? "Ready" : oneLine(jvm.refusal); }}};
    for (auto& column : columns) {
        column.dim = [](J jvm) { return !jvm.refusal.empty(); };
        column.tooltip = [](J jvm) {
            return toQString(jvm.refusal.empty() ? jvm.commandLine : jvm.refusal);
        };
    }
    return columns;
}

} // namespace

JvmList::JvmList(Targets& targets, Opener open)
    : targets_(targets),
      open_(std::move(open)),
      model_(jvmColumns(), nullptr, pidText),
      table_(new Table("Running JVMs", &model_, 4)),
      attach_(pushButton("Attach", [this] { attach(); }, "primary")) {
    int column = 0;
    for (const int width : {220, 76, 116, 84}) {
        table_->header()->resizeSection(column++, width);
    }
    auto* footer = hbox({}, space::l, space::m);
    footer->addWidget(note_, 1);
    footer->addWidget(attach_);
    auto* box = vbox({table_, placeholder_, rule(), framed(footer)}, 0);
    box->setContentsMargins(1, space::s, 1, 0);
    box->setStretch(0, 1);
    box->setStretch(1, 1);
    setLayout(box);
    setLook(this, "panel");
    table_->hide();
    placeholder_->showProgress("Looking for JVMs…");
    presentCurrent();

    timer_.setInterval(2000);
    connect(&timer_, &QTimer::timeout, this, &JvmList::scan);
    connect(table_, &Table::activated, this, &JvmList::attach);
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            &JvmList::presentCurrent);
    connect(&job_, &Job::failed, this, [this](const QString& why) {
        present({});
        placeholder_->showNotice(Icon::Warning, "JVMs cannot be listed", why);
    });
}

void JvmList::showEvent(QShowEvent* /*event*/) {
    scan();
    timer_.start();
}

void JvmList::hideEvent(QHideEvent* /*event*/) {
    timer_.stop();
}

void JvmList::scan() {
    if (!job_.busy()) {
        job_.run([&targets = targets_](const Work&) { return targets.runningJvms(); },
                 [this](const auto& jvms) { present(*jvms); });
    }
}

void JvmList::present(const std::vector<JvmProcess>& jvms) {
    std::vector<JvmProcess> rows = jvms;
    std::ranges::sort(
        rows, {}, [](const JvmProcess& jvm) { return std::pair(!jvm.refusal.empty(), jvm.pid); });
    model_.setRows(std::move(rows));
    table_->setVisible(!jvms.empty());
    placeholder_->setVisible(jvms.empty());
    placeholder_->showNotice(Icon::Search, "No JVM is running",
                             "Start one and it will appear here, or try the demo.");
    presentCurrent();
}

const JvmProcess* JvmList::current() const {
    const QModelIndex index = table_->currentIndex();
    return index.isValid() ? &model_.at(index.row()) : nullptr;
}

void JvmList::presentCurrent() {
    const JvmProcess* jvm = current();
    const bool refused = jvm && !jvm->refusal.empty();
    attach_->setEnabled(jvm && !refused);
    setTone(note_, refused ? Tone::Warning : Tone::Neutral);
    note_->setText(refused ? toQString(jvm->refusal)
                           : "Attaching loads a small agent into the JVM. It needs no restart, and "
                             "is idle while nobody is looking.");
}

void JvmList::attach() {
    if (const JvmProcess* jvm = current(); jvm && jvm->refusal.empty()) {
        open_({Opening::Kind::Attach, {pidText(*jvm)}});
    }
}

} // namespace loomglass
