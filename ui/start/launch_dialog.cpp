#include "ui/start/launch_dialog.h"

#include "models/items/text.h"
#include "ui/widgets/basics.h"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QRadioButton>
#include <QSettings>

namespace loomglass {
namespace {

QString launchSetting(const QString& name) {
    return "launch/" + name;
}

} // namespace

LaunchDialog::LaunchDialog(Targets& targets, QWidget* parent)
    : QDialog(parent),
      form_(new QFormLayout),
      jdk_(new QComboBox),
      light_(new QRadioButton("Light")),
      problem_(paragraph({}, TextStyle::Small, Tone::Critical)) {
    setWindowTitle("Launch a program");
    setMinimumWidth(640);
    form_->setHorizontalSpacing(space::l);
    form_->setVerticalSpacing(space::s);
    jdk_->setEditable(true);
    jdk_->setAccessibleName("JDK");
    jdk_->lineEdit()->setAccessibleName("JDK");
    jdk_->lineEdit()->setPlaceholderText("The home directory of a JDK 21 or later");
    jdk_->setEditText(QSettings().value(launchSetting("JDK")).toString());
    form_->addRow("JDK", jdk_);
    program_ = addField("Jar or main class", "shop.jar, or com.example.Main", [this] {
        return QFileDialog::getOpenFileName(this, "Choose a jar", {},
                                            "Java programs (*.jar *.java)");
    });
    classPath_ = addField("Class path", "For a main class, such as target/classes:lib/*");
    options_ = addField("JVM options", "-Xmx2g -Dname=\"two words\"");
    arguments_ = addField("Arguments", "For the program");
    directory_ = addField("Directory", QDir::currentPath(),
                          [this] { return QFileDialog::getExistingDirectory(this); });

    auto* full = new QRadioButton("Full");
    const auto note = [](const char* text) {
        return paragraph(text, TextStyle::Small, Tone::Neutral);
    };
    form_->addRow(
        "Mode",
        framed(vbox({full, note("Adds breakpoints and all locals. It costs what a debugger costs."),
                     light_,
                     note("Stacks, findings, yields and heap counts, without "
                          "that cost. Use it to measure.")},
                    space::xs)));
    (QSettings().value(launchSetting("light")).toBool() ? light_ : full)->setChecked(true);

    QPushButton* launch = pushButton("Launch", [this] { accept(); }, "primary");
    auto* column = vbox({plainLabel(windowTitle(), TextStyle::Heading),
                         note("The program is asked to end when you close it in Loomglass.")},
                        space::s, space::xl);
    column->addSpacing(space::s);
    column->addLayout(form_);
    column->addWidget(problem_);
    column->addStretch(1);
    column->addLayout(hbox({nullptr, pushButton("Cancel", [this] { reject(); }), launch}));
    setLayout(column);
    launch->setDefault(true);
    program_->setFocus();
    jdkJob_.run([&targets](const Work&) { return targets.installedJdks(); },
                [this](const auto& jdks) { offerJdks(*jdks); });
}

QLineEdit* LaunchDialog::addField(const QString& name, const QString& example,
                                  std::function<QString()> browse) {
    auto* field = new QLineEdit(QSettings().value(launchSetting(name)).toString());
    field->setAccessibleName(name);
    field->setPlaceholderText(example);
    auto* row = hbox({field});
    if (browse) {
        row->addWidget(pushButton("Browse…", [field, browse = std::move(browse)] {
            if (const QString path = browse(); !path.isEmpty()) {
                field->setText(path);
            }
        }));
    }
    form_->addRow(name, row);
    return field;
}

void LaunchDialog::offerJdks(const std::vector<Jdk>& jdks) {
    const QString chosen = jdk_->currentText();
    for (const Jdk& jdk : jdks) {
        jdk_->addItem(toQString(jdk.home));
        jdk_->setItemData(jdk_->count() - 1, plainTip("JDK " + toQString(jdk.version)),
                          Qt::ToolTipRole);
    }
    jdk_->setEditText(chosen.isEmpty() ? jdk_->itemText(0) : chosen);
}

QString LaunchDialog::javaPath() const {
    return QDir(jdk_->currentText().trimmed()).absoluteFilePath("bin/java");
}

Opening LaunchDialog::opening() const {
    const QString program = program_->text().trimmed();
    QStringList command = QStringList{javaPath()} + QProcess::splitCommand(options_->text());
    if (program.endsWith(".jar") || program.endsWith(".war")) {
        command << "-jar";
    } else if (!classPath_->text().isEmpty()) {
        command << "-cp" << classPath_->text();
    }
    command << program << QProcess::splitCommand(arguments_->text());
    return {Opening::Kind::Launch, command, directory_->text().trimmed(), light_->isChecked()};
}

void LaunchDialog::accept() {
    if (!QFileInfo(javaPath()).isExecutable()) {
        problem_->setText("Choose the home of a JDK. There is no " + javaPath() + u'.');
    } else if (program_->text().trimmed().isEmpty()) {
        problem_->setText("Name a jar or a main class.");
    } else if (!QDir(opening().directory).exists()) {
        problem_->setText("There is no directory " + opening().directory + u'.');
    } else {
        QSettings settings;
        for (const QLineEdit* field : {program_, classPath_, options_, arguments_, directory_}) {
            settings.setValue(launchSetting(field->accessibleName()), field->text());
        }
        settings.setValue(launchSetting("JDK"), jdk_->currentText());
        settings.setValue(launchSetting("light"), light_->isChecked());
        QDialog::accept();
    }
}

} // namespace loomglass
