#pragma once

#include "models/ports/work.h"

#include <QObject>

#include <memory>

namespace loomglass {

/// Lets go of `value` on another thread, since freeing a big one would hold up the window.
void discard(std::shared_ptr<const void> value);
/// Waits for every job and every `discard`. Call it before the application object goes.
void finishBackgroundWork();

/// Runs one piece of work at a time off the GUI thread, and drops results that have gone stale.
///
///     job_.run([view](const Work& work) { return analyse(*view, work); },
///              [this](std::shared_ptr<const Analysis> result) { show(std::move(result)); });
class Job : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;
    ~Job() override;

    /// Cancels the run before. `compute` may outlive the job, so it captures by value and touches
    /// no widget. `deliver` runs on the GUI thread, unless the run is cancelled or throws. Its
    /// argument is freed off the GUI thread, whoever holds it last.
    template <class Compute, class Deliver>
    void run(Compute compute, Deliver deliver) {
        using Result = std::invoke_result_t<Compute&, const Work&>;
        start(
            [compute = std::move(compute)](const Work& work) mutable -> Erased {
                return std::make_shared<Result>(compute(work));
            },
            [deliver = std::move(deliver)](const Erased& result) mutable {
                deliver(std::static_pointer_cast<const Result>(result));
            });
    }

    void cancel();
    bool busy() const { return busy_; }

signals:
    void started();
    /// From 0 to 1.
    void progressed(double share);
    /// With the text of the exception.
    void failed(const QString& message);
    /// After delivery, failure or `cancel`, if no other run has started.
    void finished();

private:
    using Erased = std::shared_ptr<const void>;

    void start(std::function<Erased(const Work&)> compute,
               std::function<void(const Erased&)> deliver);
    void conclude(const std::function<void()>& outcome);

    std::stop_source stop_;
    bool busy_ = false;
};

} // namespace loomglass
