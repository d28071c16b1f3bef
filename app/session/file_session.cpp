#include "app/session/file_session.h"

#include "app/session/recording_session.h"
#include "app/sources/dumps/dump_source.h"

namespace loomglass {
namespace {

/// Dumps are read whole when they are opened, and never change.
class DumpSession : public Session {
public:
    explicit DumpSession(dumps::OpenedDumps dumps) : dumps_(std::move(dumps)) {}

    SnapshotPtr latest() const override { return dumps_.history.latest(); }
    std::vector<Moment> moments() const override { return dumps_.history.moments(); }
    SnapshotPtr at(WallTime time, const Work&) const override { return dumps_.history.at(time); }
    std::string endReason() const override { return {}; }
    std::vector<std::string> warnings() const override { return dumps_.warnings; }
    void onChange(std::function<void()>) override {}

private:
    dumps::OpenedDumps dumps_;
};

} // namespace

SessionPtr openFileSession(const std::vector<std::string>& paths, const Work& work) {
    if (const auto recording = std::ranges::find_if(paths, isRecording); recording != paths.end()) {
        if (paths.size() > 1) {
            throw std::runtime_error(*recording +
                                     " is a recording, which opens only by itself. To set it "
                                     "beside another file, use Compare or `diff`.");
        }
        return openRecordingSession(*recording, work);
    }
    return std::make_shared<DumpSession>(dumps::readDumpFiles(paths, work));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller hands the text over.
SessionPtr openTextSession(std::string text, const Work& work) {
    return std::make_shared<DumpSession>(dumps::readDumpText(text, work));
}

} // namespace loomglass
