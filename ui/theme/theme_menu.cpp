#include "ui/theme/theme_menu.h"

#include "ui/theme/theme.h"

#include <QActionGroup>
#include <QGuiApplication>
#include <QMenu>
#include <QSettings>

namespace loomglass {
namespace {

QString chosenTheme() {
    return QSettings().value("theme", "System").toString();
}

} // namespace

void applyChosenTheme() {
    // Read once, before the theme's palette replaces the desktop's.
    static const bool desktopIsDark = QGuiApplication::palette().window().color().lightness() < 128;
    theme().apply(chosenTheme() == "System" ? desktopIsDark : chosenTheme() == "Dark");
}

void addThemeMenu(QMenu& parent) {
    QMenu* menu = parent.addMenu("&Theme");
    auto* choices = new QActionGroup(menu);
    for (const QString name : {"System", "Light", "Dark"}) {
        QAction* action = menu->addAction(u'&' + name, [name] {
            QSettings().setValue("theme", name);
            applyChosenTheme();
        });
        action->setCheckable(true);
        action->setChecked(name == chosenTheme());
        choices->addAction(action);
    }
}

} // namespace loomglass
