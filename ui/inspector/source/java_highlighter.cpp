#include "ui/inspector/source/java_highlighter.h"

#include "ui/theme/theme.h"

#include <QRegularExpression>

namespace loomglass {

JavaHighlighter::JavaHighlighter(QTextDocument* document) : QSyntaxHighlighter(document) {
    connect(&theme(), &Theme::changed, this, &JavaHighlighter::rehighlight);
}

void JavaHighlighter::highlightBlock(const QString& text) {
    enum Within : int { Code = -1, Comment, TextBlock };
    static const QRegularExpression tokens(
        R"((/\*)|(""")|(//.*)|("(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?)|(\b\d[\w.]*|@\w+)|\b(?:)"
        "abstract|assert|boolean|break|byte|case|catch|char|class|continue|default|do|double|else|"
        "enum|extends|false|final|finally|float|for|if|implements|import|instanceof|int|interface|"
        "long|native|new|null|package|permits|private|protected|public|record|return|sealed|short|"
        "static|super|switch|synchronized|this|throw|throws|transient|true|try|var|void|volatile|"
        R"(while|yield)\b)");
    int within = previousBlockState();
    for (int start = 0, next = 0; start < text.size(); start = next) {
        if (within == Code) {
            const QRegularExpressionMatch token = tokens.match(text, start);
            if (!token.hasMatch()) {
                break;
            }
            const int group = token.lastCapturedIndex();
            next = token.capturedEnd();
            within = group == 1 ? Comment : group == 2 ? TextBlock : Code;
            constexpr std::array tones{Tone::Accent,  Tone::Neutral, Tone::Good,
                                       Tone::Neutral, Tone::Good,    Tone::Warning};
            setFormat(token.capturedStart(), token.capturedLength(),
                      theme().color(tones.at(group)));
            continue;
        }
        const QString closing = within == Comment ? "*/" : R"(""")";
        const int end = text.indexOf(closing, start);
        next = end < 0 ? text.size() : end + closing.size();
        setFormat(start, next - start,
                  theme().color(within == Comment ? Tone::Neutral : Tone::Good));
        within = end < 0 ? within : Code;
    }
    setCurrentBlockState(within);
}

} // namespace loomglass
