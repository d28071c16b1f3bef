#include "ui/window/output_view.h"

#include "ui/theme/theme.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>

namespace loomglass {

void ProgramOutput::append(std::string_view bytes) {
    constexpr std::size_t kept = std::size_t{256} << 10U;
    const std::scoped_lock lock(mutex_);
    pending_ += bytes;
    if (pending_.size() > 2 * kept) {
        pending_.erase(0, pending_.size() - kept);
        skipped_ = true;
    }
}

std::string ProgramOutput::take() {
    constexpr std::size_t portion = 4096;
    const std::scoped_lock lock(mutex_);
    std::string text = std::exchange(skipped_, false) ? "\n[Some output was skipped.]\n" : "";
    text.append(pending_, 0, portion);
    pending_.erase(0, portion);
    return text;
}

OutputView::OutputView(std::shared_ptr<ProgramOutput> output) : output_(std::move(output)) {
    setAccessibleName("Program output");
    setPlaceholderText("The program has written nothing yet.");
    setReadOnly(true);
    setFont(theme().font(TextStyle::Code));
    setMaximumBlockCount(10'000);
    connect(&timer_, &QTimer::timeout, this, &OutputView::catchUp);
}

void OutputView::showEvent(QShowEvent* event) {
    QPlainTextEdit::showEvent(event);
    timer_.start(0);
}

void OutputView::hideEvent(QHideEvent* /*event*/) {
    timer_.stop();
}

void OutputView::catchUp() {
    const std::string bytes = output_->take();
    timer_.setInterval(bytes.empty() ? 200 : 5);
    if (bytes.empty()) {
        return;
    }
    static const QRegularExpression terminalCodes(R"(\e\[[0-9;]*[A-Za-z]|\r)");
    QString text = decode_(QByteArray::fromStdString(bytes));
    const bool following = verticalScrollBar()->value() == verticalScrollBar()->maximum();
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    // A line is laid out anew whenever it grows.
    if (end.block().length() > 8000) {
        end.insertBlock();
    }
    end.insertText(text.remove(terminalCodes));
    if (following) {
        verticalScrollBar()->setValue(verticalScrollBar()->maximum());
    }
}

} // namespace loomglass
