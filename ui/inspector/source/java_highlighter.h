#pragma once

#include <QSyntaxHighlighter>

namespace loomglass {

/// Colours keywords, literals and comments in the theme's tones.
class JavaHighlighter : public QSyntaxHighlighter {
public:
    explicit JavaHighlighter(QTextDocument* document);

protected:
    void highlightBlock(const QString& text) override;
};

} // namespace loomglass
