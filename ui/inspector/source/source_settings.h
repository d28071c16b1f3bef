#pragma once

#include <QStringList>

class QDialog;
class QWidget;

namespace loomglass {

/// The folders and archives in which the user keeps sources.
std::vector<std::string> sourceRoots();
/// The program and arguments that open a file at a line. No shell sees them.
QStringList editorCommand(const QString& path, int line);
/// Lets the user change both. It deletes itself.
QDialog* openSourceSettings(QWidget* parent);

} // namespace loomglass
