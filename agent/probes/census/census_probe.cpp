#include "agent/probes/census/census_probe.h"

#include "agent/probes/census/census.h"

namespace loomglass::agent {

CensusProbe::CensusProbe(Context& context) : context_(context), collections_(context.vm) {
    context.jvmti.add(
        {.can_get_source_file_name = 1, .can_get_line_numbers = 1, .can_get_thread_cpu_time = 1});

    const auto refresh = [this](jvm::Jni jni, const Request& request) {
        context_.stream.add(request.client());
        takeCensus(jni, [&](double share) { request.progress(share); });
    };
    context.commands.on<wire::Refresh>([refresh](jvm::Jni jni, const Request& request,
                                                 const wire::Refresh&) { refresh(jni, request); });
    context.commands.on<wire::FindUnlisted>(
        [this, refresh](jvm::Jni jni, const Request& request, const wire::FindUnlisted&) {
            census(jni).findUnlisted();
            refresh(jni, request);
        });
    context.commands.on<wire::Watch>(
        [this, refresh](jvm::Jni jni, const Request& request, const wire::Watch& watch) {
            const bool begins = watch.on() && !watchers_.contains(request.client()->id());
            setWatching(request.client()->id(), watch.on());
            if (begins) {
                refresh(jni, request);
            }
        });
}

CensusProbe::~CensusProbe() = default;

Census& CensusProbe::census(jvm::Jni jni) {
    if (!census_) {
        const jvm::LocalFrame frame(jni, 256);
        census_ = std::make_unique<Census>(context_, jni, collections_);
    }
    return *census_;
}

void CensusProbe::takeCensus(jvm::Jni jni, const std::function<void(double)>& progress) {
    constexpr std::chrono::duration<double> shortestInterval(0.5);
    const auto start = Worker::Clock::now();
    // If even the first step fails, a watch must not try again at once.
    nextDue_ = start + std::chrono::seconds(1);
    const auto costBefore = census(jni).costSoFar();
    const auto space = [&] {
        const auto interval = std::max<std::chrono::duration<double>>(
            shortestInterval, (census_->costSoFar() - costBefore) / context_.options.cpuBudget);
        nextDue_ = start + std::chrono::duration_cast<Worker::Clock::duration>(interval);
    };
    try {
        census_->take(progress);
    } catch (const std::exception&) {
        space();
        throw;
    }
    space();
}

void CensusProbe::setWatching(ClientId watcher, bool on) {
    if (on) {
        watchers_.insert(watcher);
        scheduleNext();
    } else {
        watchers_.erase(watcher);
    }
}

void CensusProbe::scheduleNext() {
    if (std::exchange(scheduled_, true)) {
        return;
    }
    // Never in the past, where it would come before commands that are waiting.
    context_.worker.postAt(std::max(nextDue_, Worker::Clock::now()), [this](jvm::Jni jni) {
        scheduled_ = false;
        if (watchers_.empty()) {
            return;
        }
        // This comes first, so that a census that fails does not end the watch.
        const bool due = Worker::Clock::now() >= nextDue_;
        scheduleNext();
        if (due) {
            takeCensus(jni);
        }
    });
}

} // namespace loomglass::agent
