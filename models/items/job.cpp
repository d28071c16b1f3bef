#include "models/items/job.h"

#include <QCoreApplication>
#include <QPointer>
#include <QThreadPool>

#include <atomic>

namespace loomglass {
namespace {

/// First used on the GUI thread, so it also serves as the way back there.
QThreadPool& jobPool() {
    static QThreadPool* const pool = [] {
        auto* created = new QThreadPool;
        // Most jobs wait for a JVM or a disk, so the number of cores is no guide.
        created->setMaxThreadCount(32);
        return created;
    }();
    return *pool;
}

/// The window stops jobs on its own thread, so a job that is not stopped there still exists.
void postUnlessStopped(const std::stop_token& stop, std::function<void()> action) {
    QMetaObject::invokeMethod(
        &jobPool(),
        [stop, action = std::move(action)] {
            if (!stop.stop_requested()) {
                action();
            }
        },
        Qt::QueuedConnection);
}

std::shared_ptr<const void> discardedWhenDropped(std::shared_ptr<const void> value) {
    const void* address = value.get();
    return {address,
            [value = std::move(value)](const void*) mutable { discard(std::move(value)); }};
}

} // namespace

void discard(std::shared_ptr<const void> value) {
    // Qt copies the function, and the copy that goes last may be this thread's.
    auto box = std::make_shared<std::shared_ptr<const void>>(std::move(value));
    jobPool().start([box] { box->reset(); });
}

void finishBackgroundWork() {
    // A result that was never delivered waits in an event, and may be a whole session.
    jobPool().waitForDone();
    QCoreApplication::removePostedEvents(&jobPool());
    jobPool().waitForDone();
}

Job::~Job() {
    stop_.request_stop();
}

void Job::start(std::function<Erased(const Work&)> compute,
                std::function<void(const Erased&)> deliver) {
    std::exchange(stop_, {}).request_stop();
    const std::stop_token stop = stop_.get_token();
    const auto progress = [this, stop,
                           shown = std::make_shared<std::atomic<int>>(0)](double share) {
        if (const int percent = static_cast<int>(share * 100);
            shown->exchange(percent) != percent) {
            postUnlessStopped(stop, [this, share] { emit progressed(share); });
        }
    };
    jobPool().start([this, work = Work{stop, progress}, compute = std::move(compute),
                     deliver = std::move(deliver)] {
        std::function<void()> outcome = [] {};
        try {
            work.advance(0);
            outcome = [deliver, result = discardedWhenDropped(compute(work))] { deliver(result); };
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): nobody wants the result
        } catch (const std::exception& error) {
            outcome = [this, message = QString::fromUtf8(error.what())] { emit failed(message); };
        }
        postUnlessStopped(work.stop, [this, outcome = std::move(outcome)] { conclude(outcome); });
    });
    if (!std::exchange(busy_, true)) {
        emit started();
    }
}

void Job::conclude(const std::function<void()>& outcome) {
    stop_.request_stop();
    busy_ = false;
    const QPointer<Job> alive(this);
    outcome();
    if (alive && !busy_) {
        emit finished();
    }
}

void Job::cancel() {
    if (busy_) {
        conclude([] {});
    }
}

} // namespace loomglass
