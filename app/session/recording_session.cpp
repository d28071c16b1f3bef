#include "app/session/recording_session.h"

#include "app/sources/recording/player.h"
#include "models/store/figures.h"

#include <fmt/core.h>

#include <fcntl.h>

#include <filesystem>
#include <mutex>

namespace loomglass {
namespace {

std::string fileOfTarget(const std::string& path) {
    return path == "-" ? "/dev/stdin" : path;
}

protocol::UniqueFd openForReading(const std::string& path) {
    return protocol::UniqueFd(::open(fileOfTarget(path).c_str(), O_RDONLY | O_CLOEXEC));
}

class RecordingSession : public Session {
public:
    RecordingSession(std::string path, const Work& work)
        : path_(std::move(path)),
          player_(openForReading(path_), SourceKind::Recording, 0),
          survey_(player_.survey(std::filesystem::file_size(fileOfTarget(path_)), work)) {
        if (survey_.index.empty()) {
            throw std::runtime_error(survey_.problem.empty()
                                         ? "The recording ends before its first moment."
                                         : survey_.problem);
        }
        latest_ = decode(survey_.index.at(WallTime::max()), {work.stop});
    }

    SnapshotPtr latest() const override { return latest_; }
    std::vector<Moment> moments() const override { return survey_.index.moments(); }

    SnapshotPtr at(WallTime time, const Work& work) const override {
        return time >= latest_->time ? latest_ : decode(survey_.index.at(time), work);
    }

    std::string endReason() const override { return {}; }

    std::vector<std::string> warnings() const override {
        std::vector<std::string> warnings;
        if (!survey_.whole) {
            warnings.push_back(fmt::format(
                "{} is cut short, damaged or still being written. It is shown up to its last "
                "whole block.{}{}",
                path_, survey_.problem.empty() ? "" : " ", survey_.problem));
        }
        if (!survey_.index.isComplete()) {
            warnings.push_back(fmt::format("Only the newest {} of {} are shown.",
                                           formatCount(MomentIndex::maxMoments, "moment"), path_));
        }
        return warnings;
    }

    void onChange(std::function<void()>) override {}

private:
    SnapshotPtr decode(const Bookmark& mark, const Work& work) const {
        const auto after = std::ranges::upper_bound(survey_.keyframes, mark.message, {},
                                                    &protocol::BlockAddress::firstMessage);
        const std::scoped_lock lock(mutex_);
        SnapshotPtr snapshot = player_.seek(*std::prev(after), mark, work);
        if (!snapshot) {
            throw std::runtime_error(
                path_ + " has changed since it was opened, and no longer holds that moment.");
        }
        return snapshot;
    }

    std::string path_;
    mutable std::mutex mutex_;
    mutable Player player_;
    Survey survey_;
    SnapshotPtr latest_;
};

} // namespace

bool isRecording(const std::string& path) {
    // Merely opening a named pipe would disturb its writer.
    std::error_code unreadable;
    return std::filesystem::is_regular_file(fileOfTarget(path), unreadable) &&
           protocol::RecordingReader::isRecording(openForReading(path).get());
}

SessionPtr openRecordingSession(const std::string& path, const Work& work) {
    try {
        return std::make_shared<RecordingSession>(path, work);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        throw std::runtime_error(fmt::format("Cannot open {}. {}", path, failure.what()));
    }
}

} // namespace loomglass
