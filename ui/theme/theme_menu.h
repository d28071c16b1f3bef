#pragma once

class QMenu;

namespace loomglass {

/// Light or dark, as the user has chosen, or else as the desktop is.
void applyChosenTheme();
void addThemeMenu(QMenu& parent);

} // namespace loomglass
