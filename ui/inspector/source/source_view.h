#pragma once

#include <QPlainTextEdit>

#include <map>

class QMenu;

namespace loomglass {

/// Source text, with one line marked and a margin of line numbers and breakpoints.
class SourceView : public QPlainTextEdit {
    Q_OBJECT

public:
    SourceView();

    void setSource(const QString& text);
    /// Scrolls to it, unless it is the marked line already. Lines count from 1.
    void markLine(int line);
    /// For each line, whether loaded code is there.
    void setBreakpoints(std::map<int, bool> lines);

signals:
    /// By a click in the margin, or F9.
    void breakpointToggled(int line);
    void menuOpening(QMenu* menu, int line);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    int lineAt(int y) const;
    QRectF rectOf(const QTextBlock& block) const;
    void paintMargin();

    QWidget* margin_ = new QWidget(this);
    int marked_ = 0;
    std::map<int, bool> breakpoints_;
};

} // namespace loomglass
