#include "ui/inspector/source/source_settings.h"

#include "ui/widgets/basics.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFile>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSettings>

namespace loomglass {
namespace {

constexpr const char* sourceRootsKey = "source/roots";
constexpr const char* editorKey = "source/editor";

QString editorPattern() {
    const QString pattern = QSettings().value(editorKey).toString().trimmed();
    return pattern.isEmpty() ? "xdg-open %f" : pattern;
}

} // namespace

std::vector<std::string> sourceRoots() {
    std::vector<std::string> roots;
    for (const QString& root : QSettings().value(sourceRootsKey).toStringList()) {
        roots.push_back(QFile::encodeName(root).toStdString());
    }
    return roots;
}

QStringList editorCommand(const QString& path, int line) {
    const QString pattern = editorPattern();
    // The path goes in last, so that nothing in it is taken for a placeholder or a separator.
    return QProcess::splitCommand(pattern.contains("%f") ? pattern : pattern + " %f")
        .replaceInStrings("%l", QString::number(std::max(line, 1)))
        .replaceInStrings("%f", path);
}

QDialog* openSourceSettings(QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Sources");
    dialog->setMinimumWidth(520);
    auto* roots = new QPlainTextEdit;
    roots->setPlainText(QSettings().value(sourceRootsKey).toStringList().join(u'\n'));
    roots->setAccessibleName("Source roots");
    roots->setTabChangesFocus(true);
    auto* editor = new QLineEdit(editorPattern());
    editor->setAccessibleName("Editor command");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    dialog->setLayout(
        vbox({paragraph("Project folders, source folders and source jars, one a line:"), roots,
              paragraph("The editor; %f is the file and %l the line, as in "
                        "idea --line %l %f or code -g %f:%l"),
              editor, buttons},
             space::s, space::l));
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, [=] {
        QSettings settings;
        settings.setValue(sourceRootsKey, roots->toPlainText().split(u'\n', Qt::SkipEmptyParts));
        settings.setValue(editorKey, editor->text());
        dialog->accept();
    });
    dialog->open();
    return dialog;
}

} // namespace loomglass
