#include "app/target/local_targets.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

namespace loomglass {
namespace {

/// Ends the program after `--help` or `--version`, and throws on arguments that make no sense.
std::optional<Opening> parseArguments(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.setApplicationDescription("Shows what a JVM's virtual threads are doing.");
    const QCommandLineOption help({"h", "help"}, "Show this help.");
    const QCommandLineOption demo("demo", "Launch the bundled demo.");
    const QCommandLineOption light("light", "Launch without the powers and cost of a debugger.");
    parser.addOptions({help, demo, light});
    const QCommandLineOption version = parser.addVersionOption();
    parser.addPositionalArgument("TARGET", "A pid, thread dumps, a recording, or - for stdin.",
                                 "[TARGET... | --demo | -- java ARGS...]");
    if (!parser.parse(arguments)) {
        throw std::invalid_argument(parser.errorText().toStdString() + " See loomglass --help.");
    }
    if (parser.isSet(help)) {
        parser.showHelp();
    } else if (parser.isSet(version)) {
        parser.showVersion();
    }

    const QStringList words = parser.positionalArguments();
    const qsizetype dashes = arguments.indexOf("--");
    const bool launches = dashes >= 0;
    if ((parser.isSet(demo) && !words.isEmpty()) ||
        (launches && (words.isEmpty() || words != arguments.mid(dashes + 1)))) {
        throw std::invalid_argument("Give one of: a TARGET, --demo, or a command after --.");
    }
    if (launches || parser.isSet(demo)) {
        return Opening{
            launches ? Opening::Kind::Launch : Opening::Kind::Demo, words, {}, parser.isSet(light)};
    }
    if (words.isEmpty()) {
        return std::nullopt;
    }
    const bool isPid = words.size() == 1 && words.front().toLongLong() > 0;
    return Opening{isPid ? Opening::Kind::Attach : Opening::Kind::Files, words};
}

int runWindow(int argc, char** argv) {
    QCoreApplication::setOrganizationName("loomglass");
    QCoreApplication::setApplicationName("loomglass");
    QCoreApplication::setApplicationVersion(LOOMGLASS_VERSION);
    const std::optional<Opening> opening = [&] {
        // Help needs no display.
        const QCoreApplication console(argc, argv);
        return parseArguments(QCoreApplication::arguments());
    }();
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                            qEnvironmentVariableIsEmpty)) {
        throw std::runtime_error("There is no display. In a terminal, use loomglass-cli.");
    }

    // Qt would take options such as -style out of a launched program's arguments.
    int programOnly = 1;
    const QApplication application(programOnly, argv);
    LocalTargets targets;
    {
        MainWindow window(targets);
        if (opening) {
            window.open(*opening);
        }
        window.show();
        QApplication::exec();
    }
    finishBackgroundWork();
    return 0;
}

} // namespace
} // namespace loomglass

int main(int argc, char** argv) {
    try {
        return loomglass::runWindow(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "loomglass: " << error.what() << '\n';
        return 2;
    }
}
