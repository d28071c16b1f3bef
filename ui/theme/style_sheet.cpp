#include "ui/theme/style_sheet.h"

namespace loomglass {
namespace {

constexpr const char* styleRules = R"(
[look=chrome], QMenuBar { background: @chrome; }
[look=card] { background: @raised; border: 1px solid @border; border-radius: 8px; }
[look=panel] { background: @surface; border: 1px solid @border; border-radius: 8px; }
QPushButton[look=choice] { background: @surface; border-radius: 8px; }
QPushButton[look=choice]:hover, QPushButton[look=choice]:focus { border-color: @accent; }
[look=rule], QSplitter::handle { background: @border; }
QSplitter::handle:horizontal { width: 1px; }
QSplitter::handle:vertical { height: 1px; }
QLabel[look=dim] { color: @dimText; }
QLabel[look=accent] { color: @accent; }
QLabel[look=good] { color: @good; }
QLabel[look=warning] { color: @warning; }
QLabel[look=critical] { color: @critical; }
QLabel { selection-background-color: @selection; selection-color: @text; }
QToolTip { background: @raised; color: @text; border: 1px solid @border; padding: 5px; }

QMenuBar::item { padding: 4px 10px; background: transparent; border-radius: 4px; }
QMenuBar::item:selected { background: @hover; }
QMenu { background: @raised; border: 1px solid @border; padding: 4px; }
QMenu::item { padding: 5px 20px 5px 12px; border-radius: 4px; }
QMenu::item:selected { background: @selection; }
QMenu::separator { height: 1px; background: @border; margin: 4px 6px; }

QPushButton { background: @raised; border: 1px solid @border; border-radius: 6px;
              padding: 5px 12px; outline: none; }
QToolButton { background: transparent; border: 1px solid transparent; border-radius: 6px;
              padding: 4px 6px; }
QPushButton:hover, QToolButton:hover { background: @hover; }
QPushButton:checked, QToolButton:checked, QPushButton:pressed { background: @selection; }
QPushButton:focus, QToolButton:focus { border-color: @accent; }
QPushButton[look=primary] { background: @accent; color: @onAccent; border-color: @accent; }
QPushButton[look=primary]:focus, QPushButton[look=primary]:hover { border-color: @text; }
QPushButton[look=primary]:disabled { background: @hover; color: @dimText; border-color: @border; }
QPushButton[look=link] { background: transparent; color: @accent; border-color: transparent;
                         padding: 1px 0; text-align: left; }
QPushButton[look=link]:hover, QPushButton[look=link]:focus { text-decoration: underline; }
QPushButton[look=legend] { background: transparent; border-color: transparent; padding: 2px 4px; }
QPushButton[look=legend]:hover, QPushButton[look=legend]:focus { background: @hover; }
QPushButton[look=chip] { background: @selection; border-color: @selection; }
QPushButton[look=tab] { background: transparent; border-color: transparent; color: @dimText;
                        text-align: left; padding: 6px 10px; }
QPushButton[look=tab]:hover { background: @hover; }
QPushButton[look=tab]:checked { background: @selection; color: @text; }
QPushButton[look=tab]:focus, QPushButton[look=chip]:focus { border-color: @accent; }

QLineEdit, QPlainTextEdit { background: @surface; border: 1px solid @border; border-radius: 6px;
                            padding: 4px 6px; }
QLineEdit:focus { border-color: @accent; }
QLineEdit[look=critical] { border-color: @critical; }
QComboBox { background: @raised; border: 1px solid @border; border-radius: 6px; padding: 5px 8px;
            combobox-popup: 0; }
QComboBox:editable { background: @surface; }
QComboBox:focus { border-color: @accent; }
QComboBox::drop-down { border: none; width: 24px; }
QComboBox::down-arrow { image: url(:/chevron-down.png); width: 16px; height: 16px; }
QComboBox QListView { background: @raised; border: 1px solid @border; padding: 4px; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QFileDialog { min-width: 820px; min-height: 480px; }

QTreeView, QListView, QScrollArea { border: none; outline: none; }
QHeaderView { background: @surface; }
QHeaderView::section { background: @surface; color: @dimText; font-size: 12px; border: none;
                       border-bottom: 1px solid @border; padding: 5px 0 5px 8px; }
QHeaderView::section:hover { color: @text; border-right: 1px solid @border; }
QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-origin: margin; width: 11px; height: 11px;
                                                 subcontrol-position: top center; top: -2px; }
QHeaderView::up-arrow { image: url(:/chevron-up.png); }
QHeaderView::down-arrow { image: url(:/chevron-down.png); }
QAbstractScrollArea::corner { background: transparent; }
QScrollBar { background: @surface; width: 12px; height: 12px; }
QScrollBar::handle { background: @border; border-radius: 3px; margin: 3px; }
QScrollBar::handle:vertical { min-height: 32px; }
QScrollBar::handle:horizontal { min-width: 32px; }
QScrollBar::handle:hover { background: @dimText; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QProgressBar { background: @border; border: none; border-radius: 2px; max-height: 4px; }
QProgressBar::chunk { background: @accent; border-radius: 2px; }
QTabWidget::pane { border: none; }
QTabBar::tab { padding: 6px 12px; color: @dimText; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @text; border-color: @accent; }
)";

} // namespace

QString styleSheetOf(const Colors& c) {
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@chrome", c.chrome},    {"@surface", c.surface},   {"@raised", c.raised},
        {"@border", c.border},    {"@hover", c.hover},       {"@selection", c.selection},
        {"@text", c.text},        {"@dimText", c.dimText},   {"@accent", c.accent},
        {"@good", c.good},        {"@onAccent", c.onAccent}, {"@warning", c.warning},
        {"@critical", c.critical}};
    QString sheet = styleRules;
    for (const auto& [name, color] : names) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

} // namespace loomglass
