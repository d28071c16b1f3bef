#pragma once

#include "agent/probes/stops/debugger.h"
#include "agent/protocol/locals_generated.h"

#include <set>
#include <thread>

namespace loomglass::agent {

/// The threads that Loomglass has stopped. A thread is either suspended, or waits in a callback.
class Holds {
public:
    /// `changed` is called on any thread when a thread has stopped or goes on.
    Holds(Debugger& debugger, const hotspot::Release& release, std::function<void()> changed)
        : debugger_(debugger), release_(release), changed_(std::move(changed)) {}

    /// Keeps a thread still, and suspended as JVMTI wants it, for one look.
    class Pause {
    public:
        Pause(Holds& holds, jvm::Jni jni, jthread thread);
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();

    private:
        Holds& holds_;
        std::int64_t caught_ = 0;
        std::optional<Suspension> suspension_;
    };

    // For the worker

    /// Comes before any stop for this client.
    void admit(ClientId client);
    void suspend(jvm::Jni jni, jthread thread, ClientId owner);
    /// Lets a held thread run until the frame at this JVMTI depth has returned.
    void stepOut(jvm::Jni jni, jthread thread, jint depth);
    void resume(std::int64_t id);
    void dismiss(ClientId client);
    /// A local reference to a thread that is stopped now; else null.
    jthread stopped(jvm::Jni jni, std::int64_t id) const;
    std::vector<wire::locals::HoldT> list();

    // For callbacks, on the thread itself

    /// Waits until it is resumed. False, at once, if stopping here is not safe.
    bool stopHere(jvm::Jni jni, jthread thread, ClientId owner, const std::string& reason);
    void framePopped(jvm::Jni jni, jthread thread);
    void stepped(jvm::Jni jni, jthread thread);

    /// From any thread. Ends all waits for good.
    void close();

    static std::int64_t idOf(jvm::Jni jni, jthread thread);

private:
    enum class State { Suspended, Waiting, AwaitingPop, AwaitingStep };
    struct Hold {
        jvm::GlobalRef thread;
        ClientId owner = 0;
        bool takesCarrier = false;
        State state = State::Suspended;
        std::string reason;
        /// While it awaits a pop, how many frames it has at that moment.
        jint frameCount = 0;
        std::uint64_t serial = 0;

        bool still() const { return state == State::Suspended || state == State::Waiting; }
    };

    std::optional<int> carriersOf(jvm::Jni jni, jthread thread) const;
    bool wouldTakeLast(std::optional<int> carriers) const;
    bool insideMounting(jthread thread) const;
    bool suspendingIsUnsafe(jvm::Jni jni, jthread thread) const;
    bool catchRunning(jvm::Jni jni, jthread thread, Hold hold);
    void wait(std::unique_lock<std::mutex>& lock, std::int64_t id);
    void listen(jvmtiEvent event, bool on, jthread thread) const;

    Debugger& debugger_;
    const hotspot::Release& release_;
    std::function<void()> changed_;

    /// Only the worker may call into the JVM with this held: others could be suspended there.
    mutable std::mutex mutex_;
    std::condition_variable moved_;
    std::map<std::int64_t, Hold> holds_;
    std::set<ClientId> clients_;
    std::thread::id worker_;
    std::uint64_t lastSerial_ = 0;
    bool closed_ = false;
};

} // namespace loomglass::agent
