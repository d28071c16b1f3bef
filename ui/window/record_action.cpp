#include "ui/window/record_action.h"

#include "models/items/text.h"
#include "models/items/workspace.h"
#include "models/ports/recording.h"
#include "models/store/figures.h"

#include <QAction>
#include <QDateTime>
#include <QFileDialog>
#include <QTimer>

namespace loomglass {
namespace {

/// A save dialog has no other place for a choice.
constexpr auto recordingKinds = std::to_array<std::pair<const char*, std::uint64_t>>({
    {"Recording (*.lgr)", 0},
    {"Recording that keeps the newest 100 MB (*.lgr)", 100'000'000},
    {"Recording that keeps the newest 1 GB (*.lgr)", 1'000'000'000},
});

class RecordAction : public QAction {
public:
    explicit RecordAction(const ActionContext& context)
        : QAction(context.parent),
          workspace_(context.workspace),
          dialogParent_(context.parent),
          port_(*workspace_.session()->port<RecordingPort>()) {
        setShortcut(Qt::CTRL | Qt::Key_R);
        workspace_.track(job_, "Recording");
        connect(this, &QAction::triggered, this, [this] { port_.status().on ? stop() : ask(); });
        connect(&job_, &Job::started, this, [this] { present(); });
        connect(&job_, &Job::finished, this, [this] { present(); });
        connect(&workspace_, &Workspace::sessionChanged, this, [this] { present(); });
        connect(&clock_, &QTimer::timeout, this, [this] { tick(); });
        present();
    }

private:
    void ask() {
        auto* dialog = new QFileDialog(dialogParent_, "Record");
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix("lgr");
        QStringList kinds;
        for (const auto& [name, limit] : recordingKinds) {
            kinds << name;
        }
        dialog->setNameFilters(kinds);
        dialog->selectFile("recording-" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss") +
                           ".lgr");
        connect(dialog, &QFileDialog::fileSelected, this,
                [this, dialog, kinds](const QString& path) {
                    const auto kind =
                        std::max<qsizetype>(0, kinds.indexOf(dialog->selectedNameFilter()));
                    // The dialog has asked about a file that is there.
                    start({QFile::encodeName(path).toStdString(), true,
                           recordingKinds.at(kind).second});
                });
        dialog->open();
    }

    void start(const RecordingSpec& spec) {
        job_.run(
            [session = workspace_.session(), spec](const Work& work) {
                session->port<RecordingPort>()->start(spec, work);
                return true;
            },
            [](const auto&) {});
    }

    void stop() {
        job_.run([session = workspace_.session()](
                     const Work& work) { return session->port<RecordingPort>()->stop(work); },
                 [this](const std::shared_ptr<const RecordingStatus>& status) {
                     if (status->failure.empty()) {
                         workspace_.announce("Recorded " + summaryOf(*status), Tone::Good);
                     } else {
                         workspace_.announce(toQString(status->failure), Tone::Critical);
                     }
                 });
    }

    void tick() {
        const RecordingStatus status = port_.status();
        if (status.on && !job_.busy() && (!status.failure.empty() || !workspace_.connected())) {
            stop();
        }
        present();
    }

    static QString summaryOf(const RecordingStatus& status) {
        return toQString(formatDuration(status.length) + " to " + status.path + " (" +
                         formatBytes(status.bytes) + ").");
    }

    void present() {
        const RecordingStatus status = port_.status();
        setEnabled(!job_.busy() && (status.on || workspace_.connected()));
        if (!status.on) {
            clock_.stop();
            setText("Re&cord…");
            setIconText("Record");
            setIcon(iconOf(Icon::Record));
            setToolTip(plainTip("Write stacks, waits, yields, traces and heap counts to a file, "
                                "but no value of a local. (Ctrl+R)"));
            return;
        }
        if (!clock_.isActive()) {
            clock_.start(std::chrono::milliseconds(250));
        }
        const auto seconds = std::chrono::floor<std::chrono::seconds>(status.length).count();
        setText("Stop re&cording");
        setIconText(QString("Stop %1:%2").arg(seconds / 60).arg(seconds % 60, 2, 10, QChar('0')));
        setIcon(iconOf(Icon::Stop, Tone::Critical));
        setToolTip(plainTip("So far " + summaryOf(status) + " (Ctrl+R)"));
    }

    Workspace& workspace_;
    QWidget* dialogParent_;
    RecordingPort& port_;
    QTimer clock_;
    Job job_;
};

} // namespace

QAction* recordAction(const ActionContext& context) {
    return context.workspace.session()->port<RecordingPort>() != nullptr ? new RecordAction(context)
                                                                         : nullptr;
}

} // namespace loomglass
