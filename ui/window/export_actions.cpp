#include "ui/window/export_actions.h"

#include "models/items/text.h"
#include "models/items/thread_scope.h"
#include "models/ports/exports.h"
#include "models/ports/targets.h"
#include "ui/theme/icons.h"

#include <QFileDialog>
#include <QMenu>

namespace loomglass {
namespace {

struct ExportOffer {
    ExportFormat format;
    const char* title;
    const char* fileName;
};

constexpr auto exportOffers = std::to_array<ExportOffer>({
    {ExportFormat::Html, "&HTML report…", "report.html"},
    {ExportFormat::JdkJson, "&JDK thread dump (JSON)…", "threads.json"},
    {ExportFormat::Folded, "&Folded stacks…", "stacks.folded"},
    {ExportFormat::Perfetto, "&Perfetto trace…", "trace.json"},
});

void saveExport(const ActionContext& context, ExportFormat format, const ThreadScope& scope,
                const QString& path) {
    // Each export has its own job, so that a second does not cancel the first.
    auto* job = new Job(context.parent);
    QObject::connect(job, &Job::finished, job, &Job::deleteLater);
    context.workspace.track(*job, "Exporting");
    job->run(
        [&exports = context.targets.exports(), session = context.workspace.session(), format, scope,
         file = QFile::encodeName(path).toStdString()](const Work& work) {
            const ExportRequest request{format, session, scope.view().snapshot, scope.choice()};
            exports.save(request, file, true, work); // The dialog has asked.
            return !request.choice.takesAll() && format != ExportFormat::Perfetto;
        },
        [&workspace = context.workspace, path](const std::shared_ptr<const bool>& narrowed) {
            workspace.announce("Wrote " + path +
                                   (*narrowed ? ", with the filtered threads only." : ""),
                               Tone::Good);
        });
}

void askWhereToExport(const ActionContext& context, const ExportOffer& offer) {
    auto* dialog = new QFileDialog(context.parent, "Export");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(offer.fileName);
    QObject::connect(dialog, &QFileDialog::fileSelected, context.parent,
                     [context, format = offer.format, scope = ThreadScope(context.workspace)](
                         const QString& path) { saveExport(context, format, scope, path); });
    dialog->open();
}

} // namespace

QAction* makeExportMenu(const ActionContext& context) {
    auto* menu = new QMenu("&Export", context.parent);
    menu->setIcon(iconOf(Icon::Export));
    for (const ExportOffer& offer : exportOffers) {
        menu->addAction(offer.title, menu, [context, offer] { askWhereToExport(context, offer); });
    }
    QAction* action = menu->menuAction();
    const auto enable = [action, &workspace = context.workspace] {
        action->setEnabled(workspace.view() != nullptr);
    };
    QObject::connect(&context.workspace, &Workspace::viewChanged, action, enable);
    enable();
    return action;
}

} // namespace loomglass
