#include "ui/theme/theme.h"

#include "ui/theme/style_sheet.h"

#include <QApplication>
#include <QPalette>

namespace loomglass {
namespace {

const Colors lightColors{.chrome = QRgb{0xf4f5f8},
                         .surface = QRgb{0xffffff},
                         .raised = QRgb{0xfbfbfd},
                         .border = QRgb{0xdde0e7},
                         .hover = QRgb{0xecedf3},
                         .selection = QRgb{0xe0e5fc},
                         .text = QRgb{0x1b1f2a},
                         .dimText = QRgb{0x5f6778},
                         .accent = QRgb{0x4353d4},
                         .onAccent = QRgb{0xffffff},
                         .good = QRgb{0x0b7a57},
                         .warning = QRgb{0x945c00},
                         .critical = QRgb{0xc22f2f}};

const Colors darkColors{.chrome = QRgb{0x121419},
                        .surface = QRgb{0x191c23},
                        .raised = QRgb{0x21252e},
                        .border = QRgb{0x2f3441},
                        .hover = QRgb{0x262b36},
                        .selection = QRgb{0x2b3457},
                        .text = QRgb{0xe5e8ef},
                        .dimText = QRgb{0x98a1b3},
                        .accent = QRgb{0x8e9cff},
                        .onAccent = QRgb{0x10132b},
                        .good = QRgb{0x4fd1a1},
                        .warning = QRgb{0xf0b64e},
                        .critical = QRgb{0xff8078}};

QPalette paletteOf(const Colors& colors) {
    QPalette palette(colors.raised, colors.surface);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, tinted(colors.dimText, 0.7F));
    }
    palette.setColor(QPalette::Base, colors.surface);
    palette.setColor(QPalette::AlternateBase, colors.raised);
    palette.setColor(QPalette::ToolTipBase, colors.raised);
    palette.setColor(QPalette::Highlight, colors.selection);
    palette.setColor(QPalette::PlaceholderText, colors.dimText);
    palette.setColor(QPalette::Link, colors.accent);
    return palette;
}

} // namespace

Theme& theme() {
    static Theme instance;
    return instance;
}

QColor tinted(QColor color, float opacity) {
    color.setAlphaF(opacity);
    return color;
}

void Theme::apply(bool dark) {
    dark_ = dark;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QApplication::setFont(font(TextStyle::Body));
    }
    QApplication::setPalette(paletteOf(colors()));
    qApp->setStyleSheet(styleSheetOf(colors()));
    emit changed();
}

const Colors& Theme::colors() const {
    return dark_ ? darkColors : lightColors;
}

QColor Theme::color(ThreadState state) const {
    // The seven hues of Okabe and Ito, which colour-blind eyes tell apart, and three greys.
    static constexpr std::array<QRgb, stateNames.size()> hues{
        0xc4c9d4, 0xe3d534, 0x009e73, 0xd55e00, 0xe69f00,
        0x0072b2, 0x56b4e9, 0x8790b0, 0xcc79a7, 0x60646c};
    return hues[static_cast<std::size_t>(state)];
}

QColor Theme::color(Tone tone) const {
    const Colors& c = colors();
    return std::array{c.dimText, c.accent, c.good, c.warning,
                      c.critical}[static_cast<std::size_t>(tone)];
}

QFont Theme::font(TextStyle style) const {
    struct Cut {
        int pixels;
        QFont::Weight weight;
    };
    static constexpr std::array<Cut, 7> cuts{{{13, QFont::Normal},
                                              {13, QFont::DemiBold},
                                              {12, QFont::Normal},
                                              {11, QFont::DemiBold},
                                              {15, QFont::DemiBold},
                                              {26, QFont::Bold},
                                              {12, QFont::Normal}}};
    const Cut cut = cuts[static_cast<std::size_t>(style)];
    QFont font(style == TextStyle::Code ? QStringList{"JetBrains Mono", "monospace"}
                                        : QStringList{"Inter", "sans-serif"});
    font.setPixelSize(cut.pixels);
    font.setWeight(cut.weight);
    return font;
}

} // namespace loomglass
