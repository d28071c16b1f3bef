#pragma once

#include <QPlainTextEdit>
#include <QStringDecoder>
#include <QTimer>

#include <mutex>

namespace loomglass {

/// What a launched program has written and the window has not yet shown. Any thread may use it.
class ProgramOutput {
public:
    /// Never waits for the window: if that falls behind, the oldest text goes.
    void append(std::string_view bytes);
    /// The next portion.
    std::string take();

private:
    std::mutex mutex_;
    std::string pending_;
    bool skipped_ = false;
};

/// The last lines of a launched program's output.
class OutputView : public QPlainTextEdit {
public:
    explicit OutputView(std::shared_ptr<ProgramOutput> output);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void catchUp();

    std::shared_ptr<ProgramOutput> output_;
    QStringDecoder decode_{QStringDecoder::Utf8};
    QTimer timer_;
};

} // namespace loomglass
