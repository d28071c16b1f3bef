#pragma once

#include "agent/server/worker.h"

#include <future>

namespace loomglass::agent {

/// Runs a task on the worker as the JVM begins to exit, so that a program's last events get their
/// names.
class ExitFlush {
public:
    ExitFlush(Worker& worker, Worker::Task task) : worker_(worker), task_(std::move(task)) {}

    void setArmed(bool armed) { armed_ = armed; }

    void runIfArmed() const {
        // The longest that a busy worker may hold up the exit.
        constexpr std::chrono::milliseconds patience(500);
        if (armed_) {
            const auto flush = std::make_shared<std::packaged_task<void(jvm::Jni)>>(task_);
            const auto done = flush->get_future();
            worker_.post([flush](jvm::Jni jni) { (*flush)(jni); });
            done.wait_for(patience);
        }
    }

private:
    Worker& worker_;
    Worker::Task task_;
    std::atomic<bool> armed_ = false;
};

} // namespace loomglass::agent
