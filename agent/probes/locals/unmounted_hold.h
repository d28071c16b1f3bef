#pragma once

#include "agent/probes/census/java_view.h"

#include <map>

namespace loomglass::agent {

/// Keeps an unmounted virtual thread from mounting, by the state bit with which the JDK does so for
/// its own stack traces. Walking the frames of a thread that is free to mount crashes the JVM.
class UnmountedHold {
public:
    /// What this JDK's `VirtualThread` has for that.
    struct Means {
        explicit Means(const JavaView& java);

        const JavaView& java;
        jmethodID compareAndSetState;
        jmethodID submit;
        /// For a waiting state: the flags that tell of a wake-up, and the state that follows.
        struct WakeUp {
            std::vector<jfieldID> flags;
            jint next = 0;
        };
        std::map<jint, WakeUp> wakeUps;
    };

    /// Holds nothing if the thread is mounted, on its way, or held by someone else.
    UnmountedHold(const Means& means, jthread thread);
    UnmountedHold(const UnmountedHold&) = delete;
    UnmountedHold& operator=(const UnmountedHold&) = delete;
    ~UnmountedHold();

    explicit operator bool() const { return held_; }

private:
    bool change(jint from, jint to) const;

    const Means& means_;
    jthread thread_;
    jint state_;
    bool held_ = false;
};

} // namespace loomglass::agent
