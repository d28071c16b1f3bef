#include "app/session/recording_port.h"

#include "agent/protocol/recording_file.h"
#include "agent/protocol/recording_generated.h"
#include "agent/protocol/recording_writer.h"
#include "models/ports/recording.h"
#include "models/ports/yields.h"

#include <filesystem>

namespace loomglass {
namespace {

protocol::Message recordCommand(bool on) {
    return protocol::Message::pack(wire::RecordT{.on = on});
}

class LiveRecordingPort : public RecordingPort {
public:
    explicit LiveRecordingPort(const LiveContext& context)
        : link_(context.link), session_(context.session) {
        context.tapStream([this](const protocol::Message& message) { take(message); });
    }

    ~LiveRecordingPort() override { finishFile(); }

    void start(const RecordingSpec& spec, const Work& work) override {
        const std::scoped_lock turn(turnMutex_);
        if (status().on) {
            throw std::runtime_error("A recording is under way already.");
        }
        clearRecordingPath(spec.path, spec.overwrite);
        auto writer = std::make_shared<protocol::RecordingWriter>(
            protocol::createPrivateFile(spec.path),
            protocol::RecordingWriter::Settings{.limit = spec.limit});
        {
            const std::scoped_lock lock(mutex_);
            writer_ = std::move(writer);
            status_ = {spec.path, true};
            began_ = std::chrono::steady_clock::now();
        }
        try {
            link_.call(recordCommand(true), work);
        } catch (const std::exception&) {
            finishFile();
            link_.post(recordCommand(false));
            ::unlink(spec.path.c_str());
            throw;
        }
        yields_ = session_.port<YieldsPort>()->hold();
    }

    RecordingStatus stop(const Work& work) override {
        const std::scoped_lock turn(turnMutex_);
        YieldsPort::Hold yields = std::move(yields_);
        link_.post(recordCommand(false));
        try {
            // Heap counts travel with the next census.
            session_.port<CensusPort>()->refresh(work);
            session_.port<YieldsPort>()->finish(std::move(yields), work);
        } catch (const std::exception&) {
            if (session_.endReason().empty()) {
                finishFile();
                throw;
            }
        }
        finishFile();
        return status();
    }

    RecordingStatus status() const override {
        const std::scoped_lock lock(mutex_);
        RecordingStatus status = status_;
        if (writer_) {
            const protocol::RecordingWriter::Status file = writer_->status();
            status.bytes = static_cast<std::int64_t>(file.fileSize);
            status.length = std::chrono::steady_clock::now() - began_;
            if (!file.failure.empty()) {
                status.failure = failureSentence(file.failure);
            }
        }
        return status;
    }

private:
    std::string failureSentence(const std::string& reason) const {
        return "The recording to " + status_.path + " has stopped early. " + reason + ".";
    }

    std::shared_ptr<protocol::RecordingWriter> currentWriter() const {
        const std::scoped_lock lock(mutex_);
        return writer_;
    }

    void take(const protocol::Message& message) {
        if (const auto writer = currentWriter()) {
            writer->send(message);
            if (writer->takeKeyframeWish()) {
                link_.post(protocol::Message::pack(wire::DemandKeyframeT{}));
            }
        }
    }

    void finishFile() {
        const auto writer = currentWriter();
        const bool inTime = !writer || writer->finish(std::chrono::seconds(30));
        RecordingStatus last = status();
        const std::scoped_lock lock(mutex_);
        last.on = false;
        last.failure = inTime ? last.failure : failureSentence("The disk does not answer");
        status_ = std::move(last);
        writer_.reset();
    }

    AgentLink& link_;
    const Session& session_;
    /// Held for the whole of `start` and `stop`, which alone use `yields_`.
    std::mutex turnMutex_;
    YieldsPort::Hold yields_;

    mutable std::mutex mutex_;
    std::shared_ptr<protocol::RecordingWriter> writer_;
    RecordingStatus status_;
    std::chrono::steady_clock::time_point began_;
};

} // namespace

std::unique_ptr<Port> makeRecordingPort(const LiveContext& context) {
    return std::make_unique<LiveRecordingPort>(context);
}

void clearRecordingPath(const std::string& path, bool overwrite) {
    std::error_code missing;
    if (!exists(std::filesystem::symlink_status(path, missing))) {
        return;
    }
    if (!std::filesystem::is_regular_file(path, missing)) {
        throw std::runtime_error("Cannot record to " + path + ", which is not a regular file.");
    }
    if (!overwrite) {
        throw std::runtime_error(path + " exists. Name another file, or pass --force.");
    }
    protocol::checked(::unlink(path.c_str()), "Cannot replace " + path);
}

} // namespace loomglass
