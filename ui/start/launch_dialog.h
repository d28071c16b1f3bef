#pragma once

#include "models/items/job.h"
#include "ui/start/opening.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QRadioButton;

namespace loomglass {

/// Asks what to launch, and remembers the answers.
class LaunchDialog : public QDialog {
public:
    LaunchDialog(Targets& targets, QWidget* parent);

    Opening opening() const;
    void accept() override;

private:
    QLineEdit* addField(const QString& name, const QString& example,
                        std::function<QString()> browse = {});
    void offerJdks(const std::vector<Jdk>& jdks);
    QString javaPath() const;

    QFormLayout* form_;
    QComboBox* jdk_;
    QLineEdit* program_;
    QLineEdit* classPath_;
    QLineEdit* options_;
    QLineEdit* arguments_;
    QLineEdit* directory_;
    QRadioButton* light_;
    QLabel* problem_;
    Job jdkJob_;
};

} // namespace loomglass
