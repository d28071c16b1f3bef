#include "agent/probes/stops/holds.h"

#include "agent/hotspot/suspension.h"

#include <algorithm>
#include <array>

namespace loomglass::agent {
namespace {

constexpr std::string_view virtualThreadClass = "java.lang.VirtualThread";

void refuseOwnThread(jvm::Jvmti jvmti, jvm::Jni jni, jthread thread) {
    jthread own = nullptr;
    jvmti.check(jvmti->GetCurrentThread(&own), "GetCurrentThread");
    if (jni->IsSameObject(own, thread) == JNI_TRUE) {
        throw std::runtime_error("This is the agent's own thread, which cannot stop itself.");
    }
}

} // namespace

Holds::Pause::Pause(Holds& holds, jvm::Jni jni, jthread thread) : holds_(holds) {
    refuseOwnThread(holds.debugger_.jvmti(), jni, thread);
    const std::int64_t id = idOf(jni, thread);
    if (holds.stopped(jni, id) == nullptr && holds.catchRunning(jni, thread, {{jni, thread}})) {
        caught_ = id;
    }
    try {
        suspension_.emplace(holds.debugger_.jvmti(), thread);
    } catch (const std::exception&) {
        holds.resume(caught_);
        throw;
    }
}

Holds::Pause::~Pause() {
    suspension_.reset();
    holds_.resume(caught_);
}

std::int64_t Holds::idOf(jvm::Jni jni, jthread thread) {
    // A callback may run under an application's class loader, which `FindClass` would ask.
    jclass type = jni->GetObjectClass(thread);
    while (jni->GetSuperclass(jni->GetSuperclass(type)) != nullptr) {
        type = jni->GetSuperclass(type);
    }
    return jni->GetLongField(thread, jni.field(type, "tid", "J"));
}

void Holds::admit(ClientId client) {
    debugger_.require();
    const std::scoped_lock lock(mutex_);
    clients_.insert(client);
    worker_ = std::this_thread::get_id();
}

/// How many carriers its scheduler has; nothing for a thread that needs none.
std::optional<int> Holds::carriersOf(jvm::Jni jni, jthread thread) const {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    const std::string type = jvmti.className(jni->GetObjectClass(thread));
    if (type != virtualThreadClass && type != "jdk.internal.misc.CarrierThread") {
        return std::nullopt;
    }
    jobject pool = type == virtualThreadClass
                       ? jni.objectField(thread, "scheduler", "Ljava/util/concurrent/Executor;")
                       : jni.objectField(thread, "pool", "Ljava/util/concurrent/ForkJoinPool;");
    jfieldID parallelism = jni.optionalField(jni->GetObjectClass(pool), "parallelism", "I");
    return parallelism != nullptr ? jni->GetIntField(pool, parallelism) : 1;
}

bool Holds::wouldTakeLast(std::optional<int> carriers) const {
    const auto taken =
        std::ranges::count_if(holds_, [](const auto& each) { return each.second.takesCarrier; });
    return carriers && taken + 1 >= *carriers;
}

/// `VirtualThread`'s own methods take locks that other threads need in order to mount.
bool Holds::insideMounting(jthread thread) const {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    std::array<jvmtiFrameInfo, 6> frames{};
    jint count = 0;
    jvmti.check(jvmti->GetStackTrace(thread, 0, frames.size(), frames.data(), &count), "a stack");
    return std::ranges::any_of(std::span(frames).first(count), [&](const jvmtiFrameInfo& frame) {
        jclass owner = nullptr;
        jvm::Allocated<char> name(jvmti);
        jvmti.check(jvmti->GetMethodDeclaringClass(frame.method, &owner), "a method's class");
        jvmti.check(jvmti->GetMethodName(frame.method, name.out(), nullptr, nullptr), "its name");
        return jvmti.className(owner) == virtualThreadClass &&
               std::string_view(name.get()) != "run";
    });
}

bool Holds::suspendingIsUnsafe(jvm::Jni jni, jthread thread) const {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    jint state = 0;
    jvmti.check(jvmti->GetThreadState(thread, &state), "GetThreadState");
    return hotspot::suspendingCanDeadlock(release_) &&
           jvmti.className(jni->GetObjectClass(thread)) == virtualThreadClass &&
           jni.objectField(thread, "carrierThread", "Ljava/lang/Thread;") != nullptr &&
           (state & JVMTI_THREAD_STATE_RUNNABLE) != 0 &&
           (state & JVMTI_THREAD_STATE_IN_NATIVE) == 0;
}

/// Where suspending is unsafe, stops the thread at its next step. Says whether it did.
bool Holds::catchRunning(jvm::Jni jni, jthread thread, Hold hold) {
    using namespace std::chrono_literals;
    if (!suspendingIsUnsafe(jni, thread)) {
        return false;
    }
    const std::int64_t id = idOf(jni, thread);
    hold.state = State::AwaitingStep;
    std::unique_lock lock(mutex_);
    if (!holds_.try_emplace(id, std::move(hold)).second) {
        throw std::runtime_error("The thread is on its way to a stop. Try again.");
    }
    lock.unlock();
    listen(JVMTI_EVENT_SINGLE_STEP, true, thread);
    for (const auto deadline = Worker::Clock::now() + 2s; Worker::Clock::now() < deadline;) {
        lock.lock();
        if (moved_.wait_for(lock, 5ms, [&] { return holds_.at(id).still(); })) {
            return true;
        }
        lock.unlock();
        if (!suspendingIsUnsafe(jni, thread)) {
            resume(id);
            return false;
        }
    }
    resume(id);
    throw std::runtime_error("The thread did not reach a place where it can stop. Try again.");
}

void Holds::suspend(jvm::Jni jni, jthread thread, ClientId owner) {
    refuseOwnThread(debugger_.jvmti(), jni, thread);
    const std::int64_t id = idOf(jni, thread);
    if (stopped(jni, id) != nullptr) {
        return;
    }
    resume(id);
    const std::optional<int> carriers = carriersOf(jni, thread);
    const auto made = [&] {
        return Hold{{jni, thread}, owner, carriers.has_value(), State::Suspended, "suspended"};
    };
    const auto keepLastCarrier = [&] {
        if (wouldTakeLast(carriers)) {
            throw std::runtime_error("Stopping this thread would take the last carrier, and no "
                                     "virtual thread could run.");
        }
    };
    std::unique_lock lock(mutex_);
    keepLastCarrier();
    lock.unlock();
    if (!catchRunning(jni, thread, made())) {
        Suspension suspension(debugger_.jvmti(), thread);
        const std::scoped_lock again(mutex_);
        // It may just have reached a breakpoint, and so may others.
        if (!holds_.contains(id)) {
            keepLastCarrier();
            holds_.emplace(id, made()).first->second.serial = ++lastSerial_;
            suspension.keep();
        }
    }
    changed_();
}

void Holds::stepOut(jvm::Jni jni, jthread thread, jint depth) {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    const Suspension suspension(jvmti, thread);
    jint frameCount = 0;
    jvmti.check(jvmti->GetFrameCount(thread, &frameCount), "GetFrameCount");
    const jvmtiError error = jvmti->NotifyFramePop(thread, depth);
    if (error == JVMTI_ERROR_OPAQUE_FRAME) {
        throw std::runtime_error("The JVM cannot step out of this frame. Pick one further out.");
    }
    if (error != JVMTI_ERROR_DUPLICATE) {
        jvmti.check(error, "NotifyFramePop");
    }
    jvmti.notify(JVMTI_EVENT_FRAME_POP, true, thread);

    const std::int64_t id = idOf(jni, thread);
    std::unique_lock lock(mutex_);
    Hold& hold = holds_.at(id);
    const State before = std::exchange(hold.state, State::AwaitingPop);
    hold.frameCount = frameCount - depth;
    hold.reason = "stepped out";
    moved_.notify_all();
    lock.unlock();
    if (before == State::Suspended) {
        jvmti->ResumeThread(thread);
    }
    changed_();
}

void Holds::resume(std::int64_t id) {
    std::unique_lock lock(mutex_);
    const auto node = holds_.extract(id);
    lock.unlock();
    if (node.empty()) {
        return;
    }
    jthread thread = node.mapped().thread.get();
    listen(JVMTI_EVENT_SINGLE_STEP, false, thread);
    listen(JVMTI_EVENT_FRAME_POP, false, thread);
    if (node.mapped().state == State::Suspended) {
        debugger_.jvmti()->ResumeThread(thread);
    }
    moved_.notify_all();
    changed_();
}

void Holds::dismiss(ClientId client) {
    std::vector<std::int64_t> owned;
    std::unique_lock lock(mutex_);
    clients_.erase(client);
    for (const auto& [id, hold] : holds_) {
        if (hold.owner == client) {
            owned.push_back(id);
        }
    }
    lock.unlock();
    std::ranges::for_each(owned, [this](std::int64_t id) { resume(id); });
}

jthread Holds::stopped(jvm::Jni jni, std::int64_t id) const {
    const std::scoped_lock lock(mutex_);
    const auto hold = holds_.find(id);
    return hold != holds_.end() && hold->second.still()
               ? jni->NewLocalRef(hold->second.thread.get())
               : nullptr;
}

std::vector<wire::locals::HoldT> Holds::list() {
    const std::scoped_lock lock(mutex_);
    // A thread that steps out of its outermost frame ends.
    std::erase_if(holds_, [&](const auto& each) {
        jint state = JVMTI_THREAD_STATE_ALIVE;
        if (!each.second.still()) {
            debugger_.jvmti()->GetThreadState(each.second.thread.get(), &state);
        }
        return (state & JVMTI_THREAD_STATE_ALIVE) == 0;
    });
    std::vector<wire::locals::HoldT> holds;
    holds.reserve(holds_.size());
    for (const auto& [id, hold] : holds_) {
        holds.push_back({.thread = id,
                         .reason = hold.reason,
                         .stepping = !hold.still(),
                         .serial = hold.serial});
    }
    return holds;
}

bool Holds::stopHere(jvm::Jni jni, jthread thread, ClientId owner, const std::string& reason) {
    if (insideMounting(thread)) {
        return false;
    }
    const std::int64_t id = idOf(jni, thread);
    const std::optional<int> carriers = carriersOf(jni, thread);
    Hold made{{jni, thread}, owner, carriers.has_value(), State::Waiting};
    std::unique_lock lock(mutex_);
    const auto known = holds_.find(id);
    if (!clients_.contains(owner) || worker_ == std::this_thread::get_id() ||
        (known == holds_.end() ? wouldTakeLast(carriers) : known->second.owner == 0)) {
        return false;
    }
    Hold& hold = holds_.try_emplace(id, std::move(made)).first->second;
    if (hold.state != State::Suspended) {
        hold.reason = reason;
        wait(lock, id);
    }
    return true;
}

void Holds::framePopped(jvm::Jni jni, jthread thread) {
    const std::int64_t id = idOf(jni, thread);
    jint frameCount = 0;
    debugger_.jvmti()->GetFrameCount(thread, &frameCount);
    std::unique_lock lock(mutex_);
    // A request from an earlier step cannot be taken back.
    const auto hold = holds_.find(id);
    if (hold != holds_.end() && hold->second.state == State::AwaitingPop &&
        frameCount <= hold->second.frameCount) {
        hold->second.state = State::AwaitingStep;
        lock.unlock();
        listen(JVMTI_EVENT_SINGLE_STEP, true, thread);
    }
}

void Holds::stepped(jvm::Jni jni, jthread thread) {
    if (insideMounting(thread)) {
        return;
    }
    const std::int64_t id = idOf(jni, thread);
    listen(JVMTI_EVENT_SINGLE_STEP, false, thread);
    std::unique_lock lock(mutex_);
    if (const auto hold = holds_.find(id);
        hold != holds_.end() && hold->second.state == State::AwaitingStep) {
        wait(lock, id);
    }
}

void Holds::wait(std::unique_lock<std::mutex>& lock, std::int64_t id) {
    holds_.at(id).state = State::Waiting;
    holds_.at(id).serial = ++lastSerial_;
    moved_.notify_all();
    changed_();
    moved_.wait(lock, [&] {
        const auto hold = holds_.find(id);
        return closed_ || hold == holds_.end() || hold->second.state != State::Waiting;
    });
}

/// Fails only for a thread that has ended, which needs no events.
void Holds::listen(jvmtiEvent event, bool on, jthread thread) const {
    debugger_.jvmti()->SetEventNotificationMode(on ? JVMTI_ENABLE : JVMTI_DISABLE, event, thread);
}

void Holds::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    moved_.notify_all();
}

} // namespace loomglass::agent
