#include "agent/server/worker.h"

#include "agent/server/log.h"
#include "agent/server/own_threads.h"

#include <thread>

namespace loomglass::agent {

void Worker::start(JavaVM* vm) {
    std::thread([this, vm] { run(vm); }).detach();
}

void Worker::stop(Task last) {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    last_ = std::move(last);
    changed_.notify_one();
}

void Worker::postAt(Clock::time_point time, Task task) {
    const std::scoped_lock lock(mutex_);
    tasks_.emplace(time, std::move(task));
    changed_.notify_one();
}

Worker::Task Worker::takeNext(bool attached) {
    std::unique_lock lock(mutex_);
    for (;;) {
        if (attached && last_) {
            return std::exchange(last_, nullptr);
        }
        if (stopped_ || tasks_.empty()) {
            changed_.wait(lock);
        } else if (const Clock::time_point due = tasks_.begin()->first; due > Clock::now()) {
            changed_.wait_until(lock, due);
        } else {
            return std::move(tasks_.extract(tasks_.begin()).mapped());
        }
    }
}

void Worker::run(JavaVM* vm) {
    std::string name = "Loomglass agent";
    JavaVMAttachArgs arguments{JNI_VERSION_1_8, name.data(), nullptr};
    enrolThread(name.c_str());
    JNIEnv* env = nullptr;
    for (;;) {
        const Task task = takeNext(env != nullptr);
        // Joining late keeps an agent that nobody uses out of the application's thread list.
        while (env == nullptr && vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env),
                                                                 &arguments) != JNI_OK) {
            logWarning("The JVM refuses the agent's thread. It may be out of memory.");
            std::this_thread::sleep_for(std::chrono::seconds(1));
        }
        try {
            const jvm::LocalFrame frame(env, 256);
            task(env);
        } catch (const std::exception& error) {
            logWarning(error.what());
        }
    }
}

} // namespace loomglass::agent
