#include "ui/start/opening.h"

#include <QDir>
#include <QSettings>

namespace loomglass {
namespace {

constexpr const char* recentSetting = "recent";
constexpr std::size_t mostRecent = 8;

std::vector<std::string> localStrings(const QStringList& list) {
    std::vector<std::string> strings;
    for (const QString& each : list) {
        strings.push_back(each.toStdString());
    }
    return strings;
}

} // namespace

QString Opening::title() const {
    switch (kind) {
    case Kind::Attach:
        return "pid " + arguments.value(0);
    case Kind::Demo:
        return "the demo";
    case Kind::Text:
        return "the pasted dump";
    case Kind::Launch:
    case Kind::Files:
        break;
    }
    QStringList words;
    for (const QString& each : arguments) {
        words << (each == "-"             ? "standard input"
                  : each.startsWith(u'-') ? each
                                          : each.section(u'/', -1));
    }
    return words.join(kind == Kind::Files ? ", " : " ");
}

SessionPtr Opening::open(Targets& targets, std::function<void(std::string_view)> output,
                         const Work& work) const {
    switch (kind) {
    case Kind::Attach:
        return targets.attach(arguments.value(0).toLongLong(), work);
    case Kind::Files:
        return targets.openFiles(localStrings(arguments), work);
    case Kind::Text:
        return targets.openText(arguments.value(0).toStdString(), work);
    case Kind::Demo:
    case Kind::Launch:
        break;
    }
    LaunchSpec spec = kind == Kind::Demo
                          ? targets.demo()
                          : LaunchSpec{localStrings(arguments), directory.toStdString()};
    spec.light = spec.light || light;
    spec.output = std::move(output);
    return targets.launch(spec, work);
}

std::vector<Opening> recentOpenings() {
    std::vector<Opening> openings;
    for (const QVariant& each : QSettings().value(recentSetting).toList()) {
        const QVariantMap map = each.toMap();
        openings.push_back({map["launch"].toBool() ? Opening::Kind::Launch : Opening::Kind::Files,
                            map["arguments"].toStringList(), map["directory"].toString(),
                            map["light"].toBool()});
    }
    return openings;
}

void rememberOpening(const Opening& opening) {
    Opening anywhere = opening;
    if (opening.kind == Opening::Kind::Launch) {
        anywhere.directory = QDir(opening.directory).absolutePath();
    } else if (opening.kind == Opening::Kind::Files && !opening.arguments.contains("-")) {
        for (QString& path : anywhere.arguments) {
            path = QDir().absoluteFilePath(path);
        }
    } else {
        return;
    }
    std::vector<Opening> openings = recentOpenings();
    std::erase(openings, anywhere);
    openings.insert(openings.begin(), anywhere);
    openings.resize(std::min(openings.size(), mostRecent));
    QVariantList list;
    for (const Opening& each : openings) {
        list << QVariantMap{{"launch", each.launches()},
                            {"arguments", each.arguments},
                            {"directory", each.directory},
                            {"light", each.light}};
    }
    QSettings settings;
    settings.setValue(recentSetting, list);
}

void forgetOpenings() {
    QSettings().remove(recentSetting);
}

} // namespace loomglass
