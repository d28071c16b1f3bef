#pragma once

#include "agent/probes/probe.h"

#include <future>

namespace loomglass::agent {

/// Runs a task on the worker as the JVM begins to exit, so that a program's last events get their
/// names. Make it in a probe's constructor: the JVM then tells it before the agent shuts down.
class ExitFlush {
public:
    ExitFlush(Context& context, Worker::Task task)
        : worker_(context.worker), task_(std::move(task)), jvmti_(context.vm) {
        jvmti_.setOwner(this);
        jvmti_.setCallbacks(
            {.VMDeath = [](jvmtiEnv* env, JNIEnv*) { jvm::Jvmti(env).owner<ExitFlush>().run(); }});
    }

    void setArmed(bool armed) {
        // Each switch makes the JVM visit every thread that has posted an event.
        if (std::exchange(armed_, armed) != armed) {
            jvmti_->SetEventNotificationMode(armed ? JVMTI_ENABLE : JVMTI_DISABLE,
                                             JVMTI_EVENT_VM_DEATH, nullptr);
        }
    }

private:
    void run() const {
        // The longest that a busy worker may hold up the exit.
        constexpr std::chrono::milliseconds patience(500);
        const auto flush = std::make_shared<std::packaged_task<void(jvm::Jni)>>(task_);
        const auto done = flush->get_future();
        worker_.post([flush](jvm::Jni jni) { (*flush)(jni); });
        done.wait_for(patience);
    }

    Worker& worker_;
    Worker::Task task_;
    jvm::Jvmti jvmti_;
    bool armed_ = false;
};

} // namespace loomglass::agent
