#pragma once

#include "agent/jvm/jni.h"

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

namespace loomglass::agent {

/// The one thread on which the agent talks to the JVM. Commands and censuses run here, one at a
/// time, so probes need no locks among themselves. It sleeps while there is nothing to do.
class Worker {
public:
    using Clock = std::chrono::steady_clock;
    /// Runs in a local frame of its own. What it throws is logged.
    using Task = std::function<void(jvm::Jni)>;

    void start(JavaVM* vm);
    /// Lets the running task finish by itself, and starts no other but `last`, if any has run.
    void stop(Task last);

    /// Both are safe from any thread. Tasks that are due run in the order of their times.
    void post(Task task) { postAt(Clock::now(), std::move(task)); }
    void postAt(Clock::time_point time, Task task);

private:
    Task takeNext(bool attached);
    void run(JavaVM* vm);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::multimap<Clock::time_point, Task> tasks_;
    bool stopped_ = false;
    Task last_;
};

} // namespace loomglass::agent
