#include "agent/probes/recording/recording_probe.h"

#include "agent/probes/yields/yields_probe.h"
#include "agent/protocol/recording_file.h"
#include "agent/protocol/recording_generated.h"
#include "agent/protocol/recording_writer.h"
#include "agent/server/log.h"

#include <boost/algorithm/string/replace.hpp>

#include <cstdio>

namespace loomglass::agent {

class RecordingProbe::FileSink : public Sink {
public:
    explicit FileSink(const Options& options)
        : path(boost::replace_all_copy(options.recordPath, "%p", std::to_string(getpid()))),
          writer(protocol::createPrivateFile(path), {.limit = options.recordLimit}) {}

    void send(const protocol::Message& message) override { writer.send(message); }
    std::size_t backlog() const override { return writer.backlog(); }

    const std::string path;
    protocol::RecordingWriter writer;
};

RecordingProbe::RecordingProbe(Context& context, CensusProbe& census, YieldsProbe& yields)
    : context_(context), census_(census), yields_(yields) {
    context.commands.on<wire::DemandKeyframe>(
        [this](jvm::Jni, const Request&, const wire::DemandKeyframe&) {
            context_.stream.demandKeyframe();
        });
    context.commands.on<wire::Record>(
        [this](jvm::Jni jni, const Request& request, const wire::Record& record) {
            setRecording(request.client()->id(), record.on());
            if (record.on()) {
                context_.stream.add(request.client());
                context_.stream.demandKeyframe();
                census_.takeCensus(jni, [&](double share) { request.progress(share); });
            }
        });
}

void RecordingProbe::loadedWith(const Options& options) {
    if (options.recordPath.empty()) {
        return;
    }
    jvmtiPhase phase = JVMTI_PHASE_LIVE;
    context_.jvmti->GetPhase(&phase);
    const bool atLaunch = phase == JVMTI_PHASE_ONLOAD;
    try {
        const auto next =
            options.recordPath == "off" ? nullptr : std::make_shared<FileSink>(options);
        const auto task = std::make_shared<std::packaged_task<void(jvm::Jni)>>(
            [this, next](jvm::Jni jni) { switchTo(jni, next); });
        context_.worker.post([task](jvm::Jni jni) { (*task)(jni); });
        if (atLaunch) {
            begun_ = task->get_future();
        }
    } catch (const std::system_error& error) {
        // The program runs all the same, and nobody would think of looking in the log.
        if (atLaunch) {
            std::fprintf(stderr, "Loomglass agent: %s.\n", error.what());
        }
        throw;
    }
}

/// So that a recording has the program's very first yields.
void RecordingProbe::jvmStarts() {
    if (begun_.valid()) {
        begun_.wait_for(std::chrono::seconds(2));
    }
}

std::shared_ptr<RecordingProbe::FileSink> RecordingProbe::ownSink() {
    const std::scoped_lock lock(mutex_);
    return sink_;
}

void RecordingProbe::switchTo(jvm::Jni jni, const std::shared_ptr<FileSink>& next) {
    if (const auto last = ownSink()) {
        yields_.setWanted(jni, CensusProbe::ownRecording, false);
        context_.stream.remove(*last);
        last->writer.finish({});
    }
    {
        const std::scoped_lock lock(mutex_);
        sink_ = next;
    }
    setRecording(CensusProbe::ownRecording, next != nullptr);
    if (!next) {
        return;
    }
    logInfo("Recording to " + next->path + ".");
    context_.stream.add(next);
    try {
        census_.takeCensus(jni);
        yields_.setWanted(jni, CensusProbe::ownRecording, true);
    } catch (const std::exception& error) {
        logWarning(std::string("The recording will have no yields. ") + error.what());
    }
}

void RecordingProbe::setRecording(ClientId who, bool on) {
    on ? (void)recorders_.insert(who) : (void)recorders_.erase(who);
    census_.setWatching(CensusProbe::ownRecording, !recorders_.empty());
}

void RecordingProbe::censusEnds(jvm::Jni /*jni*/) {
    const auto sink = ownSink();
    if (!sink) {
        return;
    }
    if (const std::string failure = sink->writer.status().failure; !failure.empty()) {
        context_.worker.post([this, sink, failure](jvm::Jni jni) {
            if (ownSink() == sink) {
                logWarning("The recording to " + sink->path + " has stopped. " + failure + ".");
                switchTo(jni, nullptr);
            }
        });
    } else if (sink->writer.takeKeyframeWish()) {
        context_.stream.demandKeyframe();
    }
}

void RecordingProbe::jvmEnds() {
    // The last block takes a millisecond or two. This is all that a stalled disk may cost.
    constexpr std::chrono::milliseconds patience(250);
    if (const auto sink = ownSink()) {
        sink->writer.finish(patience);
    }
}

} // namespace loomglass::agent
